#include "core/base/format.hpp"
#include "core/display/xml.hpp"
#include "server/pages/pages.hpp"
#include "server/store/notices.hpp"
#include "server/views/board.hpp"

namespace archgrid {
namespace {

constexpr std::int64_t max_feed_entries = 50;

std::string feed_time(std::int64_t time_ms) { return utc_text(time_ms, "%FT%TZ"); }

void add_link(pugi::xml_node parent, const char* relation, const std::string& url) {
  auto link = parent.append_child("link");
  set_attribute(link, "rel", relation);
  set_attribute(link, "href", url);
}

void add_text(pugi::xml_node parent, const char* name, const std::string& text) {
  set_text(parent.append_child(name), text);
}

}  // namespace

Response project_feed(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) -> Response {
    const auto project = require_project(connection, request.id());
    const auto notices = notices_of_project(connection, project, max_feed_entries);
    pugi::xml_document document;
    auto feed = document.append_child("feed");
    feed.append_attribute("xmlns") = "http://www.w3.org/2005/Atom";
    const auto page = formatted("{}/projects/{}", request.server_url, project.id);
    add_text(feed, "id", page);
    add_text(feed, "title", formatted("archgrid: {} of {}", project.name, project.repository));
    add_text(feed, "updated",
             feed_time(notices.empty() ? 0 : std::ranges::max(notices, {}, &Notice::updated_at_ms).updated_at_ms));
    add_text(feed.append_child("author"), "name", "archgrid");
    add_link(feed, "alternate", page);
    add_link(feed, "self", page + "/feed.atom");
    for (const auto& notice : notices) {
      auto entry = feed.append_child("entry");
      add_text(entry, "id", "urn:archgrid:" + notice.token);
      add_text(entry, "title", notice.title);
      add_text(entry, "published", feed_time(notice.created_at_ms));
      add_text(entry, "updated", feed_time(notice.updated_at_ms));
      add_link(entry, "alternate", request.server_url + notice.path);
      entry.append_child("category").append_attribute("term") = name_of(notice.kind).c_str();
      add_text(entry, "content", notice.body);
    }
    return {200, "application/atom+xml; charset=utf-8", xml_text(document)};
  });
}

}  // namespace archgrid

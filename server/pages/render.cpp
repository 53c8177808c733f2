#include "server/pages/render.hpp"

#include <re2/re2.h>

#include <kainjow/mustache.hpp>

#include "core/base/embedded.hpp"
#include "core/base/json.hpp"
#include "core/base/url.hpp"
#include "server/base/refusal.hpp"
#include "server/pages/pages.hpp"

namespace archgrid {

namespace {

namespace mustache = kainjow::mustache;

mustache::data to_template_data(const Json& json) {
  if (json.is_object()) {
    mustache::data object;
    for (const auto& [key, value] : json.items()) {
      object[key] = to_template_data(value);
      if (value.is_array()) object.set("has_" + key, !value.empty());
    }
    return object;
  }
  if (json.is_array()) {
    mustache::data list(mustache::data::type::list);
    for (const auto& item : json) list.push_back(to_template_data(item));
    return list;
  }
  if (json.is_boolean()) return json.get<bool>();
  const auto text = json.is_string() ? json.get<std::string>() : dump_json(json);
  if (json.is_null() || text.empty()) return false;
  return text;
}

/// By name, and without the indentation, which is for the templates' readers and would show in a <pre>.
std::map<std::string, std::string> load_templates() {
  const RE2 indentation("(?m)^ +");
  std::map<std::string, std::string> templates;
  for (const auto& [file, text] : embedded_files_under("web/templates/"))
    RE2::GlobalReplace(&(templates[fs::path(file).stem()] = text), indentation, "");
  return templates;
}

mustache::partial partial_of(const std::string& text) {
  return [&text] { return text; };
}

}  // namespace

Response render_page(const std::string& name, const std::string& title, const Json& data) {
  static const auto templates = load_templates();
  auto values = to_template_data(data);
  values.set("title", title);
  for (const auto& [file, text] : templates) values.set(file + "_template", partial_of(text));
  values.set("content_template", partial_of(templates.at(name)));
  mustache::mustache layout{templates.at("layout")};
  auto html = layout.render(values);
  if (!layout.is_valid()) throw std::logic_error(layout.error_message());
  return {200, "text/html; charset=utf-8", std::move(html)};
}

Response static_file(Context& /*context*/, const Request& request) {
  static const std::map<std::string, std::string> types{
      {".css", "text/css; charset=utf-8"}, {".js", "text/javascript; charset=utf-8"}, {".svg", "image/svg+xml"}};
  const auto file = embedded_files().find("web/static/" + request.text("file"));
  if (file == embedded_files().end()) throw Refusal(404, "there is no such file");
  return {200, types.at(fs::path(file->first).extension()), std::string(file->second)};
}

Response error_page(const Request& request, unsigned status, const std::string& reason) {
  const bool may_be_private = status == 401 || status == 403 || status == 404;
  const auto sign_in_url = may_be_private ? with_query("/account", {{"next", request.target_with("next", "")}}) : "";
  auto response = render_page("error", status == 404 ? "Not found" : formatted("Error {}", status),
                              {{"reason", reason}, {"sign_in_url", sign_in_url}});
  response.status = status;
  return response;
}

}  // namespace archgrid

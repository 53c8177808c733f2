#include "server/pages/render.hpp"

#include "core/base/embedded.hpp"
#include "core/base/json.hpp"
#include "core/base/url.hpp"
#include "server/base/refusal.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/templates.hpp"

namespace archgrid {

Response render_page(const std::string& name, const std::string& title, const Json& data) {
  return {200, "text/html; charset=utf-8", fill_layout(name, title, data)};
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

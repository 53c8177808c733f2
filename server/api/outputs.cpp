#include "core/base/json.hpp"
#include "server/api/api.hpp"
#include "server/base/refusal.hpp"
#include "server/http/requested.hpp"
#include "server/views/outputs_view.hpp"

namespace archgrid {
namespace {

/// None of them can hold a script, so HTML and SVG are text.
std::string content_type_of(OutputKind kind) {
  if (kind == OutputKind::text) return "text/plain; charset=utf-8";
  return kind == OutputKind::binary ? "application/octet-stream" : "image/" + name_of(kind);
}

}  // namespace

Response get_cell_outputs(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) { return outputs_view(connection, request.id()); });
}

Response get_cell_output(Context& context, const Request& request) {
  const auto output = context.database.read(
      [&](Connection& connection) { return require_output(connection, request.id(), request.text("path")); });
  auto content = output.content(context.scheduler.outputs);
  if (!is_whole(content)) throw Refusal(404, "the server no longer has this file; outputs are not in backups");
  const auto offset = std::min(request.number("offset"), content.bytes);
  content.offset += offset;
  content.bytes = std::min(content.bytes - offset, request.number("limit", content.bytes));
  return {.content_type = content_type_of(output.file.kind),
          .file = content,
          .download_name = fs::path(output.file.path).filename()};
}

}  // namespace archgrid

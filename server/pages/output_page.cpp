#include "server/pages/output_page.hpp"

#include "core/base/quantities.hpp"
#include "core/base/terminal_text.hpp"
#include "core/base/url.hpp"
#include "server/base/refusal.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/runs.hpp"
#include "server/views/outputs_view.hpp"
#include "server/views/stored_matrix.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_previews = 8;
constexpr std::size_t max_preview_bytes = 2000;
constexpr std::size_t max_shown_text_bytes = 256 << 10;
constexpr std::int64_t max_shown_image_bytes = 16 << 20;
constexpr std::size_t max_cells_to_compare = 200;

/// With no `text_bytes`, nothing of it is shown.
Json output_part(const CellOutput& output, const OutputFiles& files, std::int64_t cell_id, std::size_t text_bytes) {
  const auto& file = output.file;
  Json part{{"path", file.path},
            {"size", describe_bytes(file.bytes)},
            {"page_url", with_query(formatted("/cells/{}/outputs", cell_id), {{"path", file.path}})},
            {"url", with_query(formatted("/api/v1/cells/{}/output", cell_id), {{"path", file.path}})}};
  const auto content = output.content(files);
  part["is_lost"] = !is_whole(content);
  if (text_bytes == 0 || file.kind == OutputKind::binary || !is_whole(content)) return part;
  part["is_image"] = file.kind != OutputKind::text && file.bytes <= max_shown_image_bytes;
  if (file.kind != OutputKind::text) return part;
  part["text"] = plain_text(content.read(0, text_bytes));
  part["is_cut"] = std::cmp_greater(file.bytes, text_bytes);
  return part;
}

/// The combination's earlier results, and the run's other cells.
Json cells_to_compare(Connection& connection, const Run& run, const Cell& cell, std::int64_t chosen) {
  auto choices = Json::array();
  const auto add = [&](std::int64_t id, const std::string& name, CellState state) {
    if (id == cell.id || choices.size() == max_cells_to_compare) return;
    choices.push_back({{"id", id}, {"name", formatted("{}: {}", name, name_of(state))}, {"is_chosen", id == chosen}});
  };
  for (const auto& past : earlier_cells_in_lineage(connection, cell.id, base_of(connection, run), 10))
    add(past.id, formatted("earlier, at {:.12}", past.digest), past.state);
  const auto names = cell_names(connection, run.id);
  for (const auto& other : cells_of_run(connection, run.id)) add(other.id, names.of(other), other.state());
  return choices;
}

}  // namespace

Json outputs_part(Connection& connection, const OutputFiles& files, const Cell& cell) {
  const auto view = outputs_view(connection, cell.id);
  if (view.files.empty() && view.left_out.empty()) return {};
  // The configure logs of a build that has succeeded have errors that do not matter.
  const auto previews = cell.state() == CellState::wrong_binary ? 0 : max_previews;
  auto parts = Json::array();
  for (const auto& entry : view.files)
    parts.push_back(output_part(entry.second, files, cell.id, parts.size() < previews ? max_preview_bytes : 0));
  return {{"files", parts}, {"left_out", view.left_out}};
}

Response output_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto path = request.text("path");
    const auto cell = find_cell(connection, request.id()).value();
    const auto run = find_run(connection, cell.run_id).value();
    std::vector<std::string> digests;
    const auto side_of = [&](const Cell& own) {
      Json side{{"cell", cell_part(own, cell_names(connection, own.run_id))},
                {"run", run_part(connection, find_run(connection, own.run_id).value())}};
      if (const auto view = outputs_view(connection, own.id); view.files.contains(path)) {
        side["file"] = output_part(view.files.at(path), context.scheduler.outputs, own.id, max_shown_text_bytes);
        digests.push_back(view.files.at(path).file.sha256);
      }
      return side;
    };
    require_output(connection, cell.id, path);
    auto sides = Json::array({side_of(cell)});
    const auto other_id = request.number("with");
    if (other_id != 0) {
      const auto project = find_project_of(connection, Subject::cell, other_id);
      const bool is_readable = project && request.caller.may_read(*project);
      sides.push_back(side_of(found(is_readable ? find_cell(connection, other_id) : std::nullopt, "cell", other_id)));
    }
    const Json data{{"tabs", tabs_part(run.project)},
                    {"path", path},
                    {"sides", sides},
                    {"are_same", digests.size() == 2 && digests[0] == digests[1]},
                    {"are_different", digests.size() == 2 && digests[0] != digests[1]},
                    {"choices", cells_to_compare(connection, run, cell, other_id)}};
    return render_page("output", path, data);
  });
}

}  // namespace archgrid

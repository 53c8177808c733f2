#include "server/views/outputs_view.hpp"

#include "core/base/json.hpp"
#include "server/base/refusal.hpp"
#include "server/store/attempt_outputs.hpp"
#include "server/views/cell_view.hpp"

namespace archgrid {
namespace {

void add_outputs(StoredOutputs stored, OutputsView& view) {
  if (!stored.removal.empty()) stored.outputs.drop_files(stored.removal);
  std::int64_t offset = 0;
  for (const auto& file : stored.outputs.files) {
    view.files[file.path] = {file, stored.lease, offset};
    offset += file.bytes;
  }
  std::ranges::move(stored.outputs.left_out, std::back_inserter(view.left_out));
}

}  // namespace

void to_json(Json& json, const OutputsView& value) {
  json = {{"files", Json::array()}, {"left_out", value.left_out}};
  for (const auto& entry : value.files) json["files"].push_back(entry.second.file);
}

OutputsView outputs_view(Connection& connection, std::int64_t cell_id) {
  std::map<Phase, std::int64_t> last_attempts;
  for (const auto& attempt : cell_view(connection, cell_id).attempts) {
    if (attempt.phase == Phase::build) last_attempts.clear();
    last_attempts[attempt.phase] = attempt.id;
  }
  OutputsView view;
  for (const auto& entry : last_attempts) {
    if (auto stored = find_outputs(connection, entry.second)) add_outputs(std::move(*stored), view);
  }
  return view;
}

CellOutput require_output(Connection& connection, std::int64_t cell_id, const std::string& path) {
  const auto view = outputs_view(connection, cell_id);
  if (view.files.contains(path)) return view.files.at(path);
  throw Refusal(404, formatted("cell {} has not kept '{}'", cell_id, shortened(path, 200)));
}

}  // namespace archgrid

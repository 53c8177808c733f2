#include "agent/carry/arrival.hpp"

#include "core/base/errors.hpp"
#include "core/base/file_slice.hpp"
#include "core/base/format.hpp"

namespace archgrid {

std::unique_ptr<WorkFolder> take_folder_of(const Artifact& artifact, const AgentSettings& settings,
                                           const WorkFolder::Tell& tell, const std::stop_token& stop) {
  const fs::path path = artifact.folder;
  if (!is_work_folder(path)) throw InputError(formatted("'{}' is not a work folder", shortened(artifact.folder, 200)));
  fs::create_directories(settings.work_root);
  if (settings.steps.isolation && settings.steps.wrapper.empty()) {
    const auto name_without_number = path.filename().string().substr(0, std::string_view("archgrid-").size() + 16);
    return std::make_unique<WorkFolder>(settings.work_root, name_without_number);
  }
  if (path.parent_path() == fs::canonical(settings.work_root)) return std::make_unique<WorkFolder>(path, tell, stop);
  throw InputError(formatted("the tests must run where they were built: add --work-root {}, or --isolation",
                             shell_word(path.parent_path().string())));
}

bool download_artifact(const ServerAccess& server, const std::string& lease, const Archive& archive,
                       const fs::path& target, const std::stop_token& stop) {
  ApiClient api(server, ApiClient::forever, stop);
  api.doubt_foreign_refusals();
  api.set_pace(std::chrono::minutes(2), std::chrono::seconds(5));
  try {
    for (auto length = size_of_file(target); length < archive.bytes; length = size_of_file(target)) {
      const auto chunk = api.get(formatted("leases/{}/artifact?offset={}", lease, length));
      if (chunk.empty()) return false;
      append_to_file(target, chunk);
    }
  } catch (const ApiRefusal& refusal) {
    if (refusal.status() != 404) throw;
    return false;
  }
  return true;
}

}  // namespace archgrid

#include "agent/witness/witness_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/digest.hpp"
#include "core/base/embedded.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_files = 200'000;
constexpr std::size_t max_total_bytes = std::size_t{4} << 30;

/// Empty for a link, a pipe or a file that is too large.
std::string read_journal(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  if (fstat(file.number(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > journal::max_bytes) return {};
  std::string bytes(status.st_size, '\0');
  bytes.resize(std::max<ssize_t>(read(file.number(), bytes.data(), bytes.size()), 0));
  return bytes;
}

}  // namespace

// The name is new, as the build could have left a link under any that it can guess.
WitnessFolder::WitnessFolder(const StepRunner& runner, const fs::path& cupti, CuptiPlace place)
    : folder_(runner.scratch / ("witness-" + random_hex(8))) {
  write_file(library(), embedded_files().at("witness.so"));
  if (cupti.empty()) return;
  if (place == CuptiPlace::link) fs::create_symlink(cupti, folder_ / journal::cupti_file);
  if (place == CuptiPlace::copy) fs::copy_file(cupti, folder_ / journal::cupti_file);
}

Observation WitnessFolder::read_journals() const {
  Observation observation;
  std::error_code error;
  if (!fs::is_directory(fs::symlink_status(folder_, error))) return {.gaps = {journal::Gap::damaged}};
  std::size_t files = 0;
  std::size_t total_bytes = 0;
  for (fs::directory_iterator entry(folder_, error), end; entry != end; entry.increment(error)) {
    if (++files > max_files || total_bytes > max_total_bytes) {
      observation.gaps.insert(journal::Gap::full);
      break;
    }
    if (!entry->path().filename().string().starts_with(journal::file_prefix)) continue;
    const auto bytes = read_journal(entry->path());
    total_bytes += bytes.size();
    observation.add_journal(bytes);
  }
  if (error) observation.gaps.insert(journal::Gap::damaged);
  return observation;
}

}  // namespace archgrid

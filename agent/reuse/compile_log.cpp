#include "agent/reuse/compile_log.hpp"

#include <map>

#include "core/base/file_slice.hpp"
#include "core/base/format.hpp"
#include "core/base/mapped_file.hpp"
#include "core/base/strings.hpp"

namespace archgrid {
namespace {

constexpr auto compile_log_name = "compiles.log";

}  // namespace

void log_compile(const fs::path& work_folder, ObjectOrigin origin, const std::string& obstacle) {
  append_to_file(work_folder / compile_log_name, formatted("{}\t{}\n", name_of(origin), shortened(obstacle, 100)));
}

std::string summary_of_compiles(const fs::path& work_folder) {
  const auto file = work_folder / compile_log_name;
  // The build may have put a link to one of the host's files there.
  if (!fs::is_regular_file(fs::symlink_status(file))) return {};
  std::map<std::string, int> counts;
  std::string first_obstacle;
  for (const auto& line : split(MappedFile(file).bytes().substr(0, 16 << 20), "\n")) {
    const auto tab = line.find('\t');
    ++counts[line.substr(0, tab)];
    if (first_obstacle.empty()) first_obstacle = shortened(line.substr(tab + 1), 200);
  }
  auto summary = formatted("objects: {} reused, {} compiled", counts[name_of(ObjectOrigin::reused)],
                           counts[name_of(ObjectOrigin::compiled)]);
  if (const int count = counts[name_of(ObjectOrigin::not_cacheable)]; count > 0)
    summary += formatted(", {} compiled without the cache, the first because of {}", count, first_obstacle);
  return summary;
}

}  // namespace archgrid

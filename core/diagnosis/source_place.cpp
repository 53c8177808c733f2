#include "core/diagnosis/source_place.hpp"

#include <re2/re2.h>

#include "core/base/files.hpp"

namespace archgrid {
namespace {

std::string repository_path(const std::string& path, const Strings& files) {
  static const RE2 in_work_folder(std::string(".*/") + work_folder_pattern + "/source/(.+)");
  static const RE2 upwards(R"(^(\.\./)+)");
  auto tail = fs::path(path).lexically_normal().string();
  if (std::string inside; RE2::FullMatch(tail, in_work_folder, &inside))
    return files.empty() || contains(files, inside) ? inside : "";

  // The compiler's own folder is not known.
  RE2::Replace(&tail, upwards, "");
  Strings candidates;
  for (const auto& file : files) {
    if (file == tail || file.ends_with("/" + tail)) candidates.push_back(file);
  }
  return candidates.size() == 1 ? candidates[0] : "";
}

}  // namespace

std::vector<SourcePlace> find_source_places(const Strings& lines, const Strings& files) {
  static const RE2 place(
      R"(([^\s:(]+\.\w+|\S*CMakeLists\.txt)(?::(\d{1,7})(?::\d+)?(?::|$| \(\w+\):)|\((\d{1,7})\):)\s*(.*))");
  static const RE2 harmless(R"((?:warning|note|remark)\b.*|required from.*|in .*)");
  std::vector<SourcePlace> places;
  for (const auto& line : lines) {
    std::string path;
    std::string number;
    std::string nvcc_number;
    std::string message;
    if (line.find("included from") != std::string::npos ||
        !RE2::PartialMatch(line, place, &path, &number, &nvcc_number, &message) || RE2::FullMatch(message, harmless))
      continue;
    if (auto file = repository_path(path, files); !file.empty())
      places.push_back({std::move(file), std::stoi(number + nvcc_number), message});
  }
  return places;
}

}  // namespace archgrid

#include "core/model/outputs.hpp"

#include <re2/re2.h>
#include "core/base/json.hpp"
#include "core/base/quantities.hpp"

namespace archgrid {

ARCHGRID_JSON(OutputFile, path, bytes, sha256, kind)
ARCHGRID_JSON(Outputs, files, left_out)

std::int64_t Outputs::bytes() const {
  std::int64_t sum = 0;
  for (const auto& file : files) sum += file.bytes;
  return sum;
}

void Outputs::drop_files(const std::string& reason) {
  if (files.empty()) return;
  left_out.insert(left_out.begin(),
                  formatted("{} ({}): {}", counted(std::ssize(files), "file"), describe_bytes(bytes()), reason));
  files.clear();
}

bool is_output_path(const std::string& path) {
  static const RE2 printable(R"(\P{Cc}+)");
  const auto parts = split(path, "/");
  const auto is_special = [](const std::string& part) {
    return part == "." || part == ".." || lowercase(part) == ".git";
  };
  return path.size() <= max_output_path_bytes && RE2::FullMatch(path, printable) && join(parts, "/") == path &&
         std::ranges::none_of(parts, is_special);
}

OutputKind kind_of_output(std::string_view start) {
  if (start.starts_with("\x89PNG\r\n")) return OutputKind::png;
  if (start.starts_with("\xff\xd8\xff")) return OutputKind::jpeg;
  if (start.starts_with("GIF87a") || start.starts_with("GIF89a")) return OutputKind::gif;
  if (start.starts_with("RIFF") && start.find("WEBP") == 8) return OutputKind::webp;
  return contains(start, '\0') ? OutputKind::binary : OutputKind::text;
}

}  // namespace archgrid

#include "server/store/output_files.hpp"

#include "core/base/file_slice.hpp"
#include "core/base/format.hpp"
#include "core/base/quantities.hpp"
#include "core/base/terminal_text.hpp"
#include "server/base/refusal.hpp"

namespace archgrid {
namespace {

/// Outputs must not take the room that the database needs.
constexpr std::uintmax_t spare_disk_bytes = 256 << 20;

}  // namespace

std::int64_t OutputFiles::append(const std::string& lease, std::int64_t offset, std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  const auto file = file_of(lease);
  const auto length = size_of_file(file);
  if (offset != length) return length;
  const auto refuse = [&](const std::string& reason) {
    fs::remove(file);
    throw Refusal(413, reason);
  };
  if (const auto limit = std::min(limit_bytes_, max_output_bytes); length + std::ssize(bytes) > limit)
    refuse(formatted("the server keeps at most {}; see its --output-disk", describe_bytes(limit)));
  make_private_folder(folder_);
  if (fs::space(folder_).available < spare_disk_bytes) refuse("the server's disk is nearly full");
  append_to_file(file, bytes);
  return length + std::ssize(bytes);
}

std::string OutputFiles::check(const std::string& lease, std::vector<OutputFile>& files) const {
  if (files.size() > max_output_files) return "there are too many";
  const auto length = size_of_file(file_of(lease));
  std::int64_t offset = 0;
  for (auto& file : files) {
    if (!is_output_path(file.path)) return "one has a path that is not inside the source";
    if (file.bytes < 0 || file.bytes > length - offset) return "they have not arrived whole";
    const FileSlice content{file_of(lease), offset, file.bytes};
    if (content.sha256() != file.sha256) return "they were damaged on their way";
    file.kind = kind_of_output(content.read(0, 8192));
    offset += file.bytes;
  }
  return offset == length ? "" : "more has arrived than they hold";
}

Outputs OutputFiles::finish(const std::string& lease, Outputs outputs) const {
  outputs.left_out.resize(std::min(outputs.left_out.size(), max_listed_omissions + 2));
  for (auto& line : outputs.left_out) line = shortened(plain_text(line), 2 * max_output_path_bytes);
  if (const auto problem = check(lease, outputs.files); !problem.empty()) {
    if (!outputs.files.empty()) outputs.left_out.insert(outputs.left_out.begin(), "all files: " + problem);
    outputs.files.clear();
    fs::remove(file_of(lease));
  } else if (outputs.bytes() > 0) {
    flush_to_disk(file_of(lease));
    flush_to_disk(folder_);
  }
  return outputs;
}

void OutputFiles::remove_all_but(const std::set<std::string>& leases) const {
  if (!fs::exists(folder_)) return;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (!leases.contains(entry.path().filename())) fs::remove(entry);
  }
}

}  // namespace archgrid

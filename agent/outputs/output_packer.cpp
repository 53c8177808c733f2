#include "agent/outputs/output_packer.hpp"

#include "core/base/digest.hpp"
#include "core/base/file_slice.hpp"
#include "core/base/format.hpp"
#include "core/base/quantities.hpp"

namespace archgrid {
namespace {

constexpr std::size_t output_block_bytes = 1 << 20;

/// The spool's results must still find room.
constexpr std::int64_t spare_spool_bytes = 64 << 20;

OutputFile append_output(const fs::path& source, const fs::path& target, SecretMasker masker,
                         const std::stop_token& stop) {
  const auto content = FileSlice::whole(source);
  if (kind_of_output(content.read(0, 8192)) != OutputKind::text) masker.keep_lengths();
  OutputFile file;
  std::int64_t offset = 0;
  file.sha256 = sha256_hex_of_chunks([&] {
    std::string block;
    for (; block.empty() && offset < content.bytes && !stop.stop_requested(); offset += output_block_bytes)
      block = masker.feed(content.read(offset, output_block_bytes));
    if (block.empty()) block = masker.finish();
    append_to_file(target, block);
    file.bytes += std::ssize(block);
    return block;
  });
  return file;
}

}  // namespace

Outputs pack_outputs(FoundOutputs found, const fs::path& target, std::int64_t limit_bytes, const SecretMasker& masker,
                     const std::stop_token& stop) {
  std::multimap<std::int64_t, std::string> by_size;
  for (const auto& [name, path] : found.files) by_size.emplace(size_of_file(path), name);
  std::error_code ignored;
  fs::remove(target, ignored);
  Outputs outputs;
  for (const auto& [bytes, name] : by_size) {
    const auto length = outputs.bytes();
    try {
      if (length + bytes > limit_bytes)
        throw std::runtime_error(formatted("its {} are past the limit of {} for a cell", describe_bytes(bytes),
                                           describe_bytes(limit_bytes)));
      if (std::cmp_less(fs::space(target.parent_path()).available, bytes + spare_spool_bytes))
        throw std::runtime_error("the agent's disk has no room for it");
      auto file = append_output(found.files.at(name), target, masker, stop);
      file.path = masker.mask(name);
      outputs.files.push_back(std::move(file));
    } catch (const std::runtime_error& error) {
      fs::resize_file(target, length, ignored);
      found.leave_out(name, error.what());
    }
    if (stop.stop_requested()) throw std::runtime_error("stopped while keeping the outputs");
  }
  try {
    if (outputs.bytes() > 0) flush_to_disk(target);
  } catch (const std::runtime_error& error) {
    outputs.drop_files(error.what());
  }
  for (const auto& line : found.left_out) outputs.left_out.push_back(masker.mask(line));
  return outputs;
}

}  // namespace archgrid

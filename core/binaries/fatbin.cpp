#include "core/binaries/fatbin.hpp"

#include <algorithm>
#include <optional>

#include "core/base/bytes.hpp"
#include "core/base/format.hpp"
#include "core/binaries/fatbin_entries.hpp"
#include "core/binaries/image_content.hpp"
#include "core/cuda/knowledge.hpp"

namespace archgrid {
namespace {

void find_toolkits(Module& module, const std::vector<FatbinEntry>& entries) {
  module.toolkits = toolkits_that_write_ptx(module.ptx_version());
  const auto cubin = std::ranges::find_if(entries, [](const FatbinEntry& entry) {
    return !entry.is_compressed() && !entry.concatenation && is_elf(entry.payload);
  });
  if (cubin != entries.end()) note_toolkit(module, ElfFile(cubin->payload));
}

/// Every image of a module has the same, as the host's code names them all.
Strings kernels_of(const FatbinEntry& entry) {
  const auto content = content_of(entry);
  if (entry.image.kind == Image::Kind::ptx) return kernels_of_ptx(content);
  return is_elf(content) ? kernels_of_cubin(ElfFile(content)) : Strings();
}

Module read_module(const Fatbin& fatbin, Depth depth) {
  const auto& entries = fatbin.entries;
  Module module{.is_empty = entries.empty() && !fatbin.unknown_kind};
  if (fatbin.unknown_kind) module.unknown_entry = formatted("entries of kind {:#x}", *fatbin.unknown_kind);
  const FatbinEntry* smallest = nullptr;
  for (const auto& entry : entries) {
    module.images.push_back(entry.image);
    if (entry.is_readable() && (smallest == nullptr || entry.size() < smallest->size())) smallest = &entry;
  }
  find_toolkits(module, entries);
  if (smallest != nullptr && depth >= Depth::kernels) module.kernels = kernels_of(*smallest);
  if (smallest == nullptr || smallest->size() > max_empty_image_bytes) return module;
  if (smallest->unpacked_size() > max_empty_image_bytes * entries.size()) return module;

  const auto content = content_of(*smallest);
  if (smallest->image.kind == Image::Kind::ptx) {
    module.is_empty = content.find(".version") != std::string::npos && ptx_is_empty(content);
  } else if (is_elf(content)) {
    const ElfFile cubin(content);
    module.is_empty = cubin_is_empty(cubin);
    note_toolkit(module, cubin);
  }
  // The PTX beside Tile IR is empty if all the kernels are tile kernels.
  if (fatbin.unknown_kind || module.has_tile_ir()) module.is_empty = false;
  return module;
}

/// Compressed cubins without PTX, or with PTX that the tables lack, do not show their toolkit, and so which driver they
/// need. Decompressing one for every module would be slow, so this takes the smallest of them all.
class ToolkitSample {
 public:
  void offer(std::uint64_t offset, const Fatbin& fatbin) {
    for (const auto& entry : fatbin.entries) {
      if (entry.image.kind != Image::Kind::sass || !entry.is_readable() || !entry.is_compressed()) continue;
      if (entry.unpacked_size() > (smallest_ ? smallest_->unpacked_size() : max_sample_bytes)) continue;
      smallest_ = entry;
      offset_ = offset;
    }
  }

  void note_in(std::map<std::uint64_t, Module>& modules) const {
    if (!smallest_) return;
    try {
      const auto content = content_of(*smallest_);
      if (!is_elf(content)) return;
      auto& module = modules.at(offset_);
      note_toolkit(module, ElfFile(content));
      module.is_sample = !is_past_known_ptx(module.ptx_version());
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): other large images are not checked either
    }
  }

 private:
  static constexpr std::uint64_t max_sample_bytes = 64 << 20;

  std::optional<FatbinEntry> smallest_;
  std::uint64_t offset_ = 0;
};

}  // namespace

bool is_fatbin(std::string_view bytes) { return bytes.starts_with("\x50\xED\x55\xBA"); }

std::map<std::uint64_t, Module> read_fatbins(std::string_view bytes, Depth depth) {
  std::map<std::uint64_t, Module> modules;
  ToolkitSample sample;
  // The linker pads between containers with zeros.
  for (auto offset = bytes.find_first_not_of('\0'); offset != std::string_view::npos;) {
    const auto header = read_at<FatbinHeader>(bytes, offset);
    if (!is_fatbin(bytes.substr(offset)) || header.header_size < sizeof header)
      throw InputError("a fatbin in it is damaged");
    const auto entries = slice(bytes, offset + header.header_size, header.entries_size);
    auto& module = modules[offset];
    if (header.version == 1) {
      const auto fatbin = read_fatbin_entries(entries);
      module = read_module(fatbin, depth);
      if (module.toolkits.empty()) sample.offer(offset, fatbin);
      if (depth == Depth::code) module.fatbin = bytes.substr(offset, header.header_size + entries.size());
    } else {
      module.unknown_entry = formatted("version {}", header.version);
    }
    offset = bytes.find_first_not_of('\0', offset + header.header_size + entries.size());
  }
  sample.note_in(modules);
  return modules;
}

}  // namespace archgrid

#include "core/binaries/fatbin.hpp"

#include <lz4.h>
#include <zstd.h>

#include "core/base/bytes.hpp"
#include "core/base/format.hpp"
#include "core/binaries/image_content.hpp"
#include "core/cuda/knowledge.hpp"

namespace archgrid {
namespace {

// NVIDIA does not publish this layout. The tests hold it to what nvcc 12.8 and 13 write.
struct ContainerHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t entries_size;
};

struct EntryHeader {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_size;
  std::uint64_t payload_size;  // padded
  std::uint32_t compressed_size;
  std::uint32_t options_offset;
  std::uint16_t format_minor;
  std::uint16_t format_major;
  std::uint32_t arch;
  std::uint64_t name_place;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t uncompressed_size;
};

constexpr std::uint64_t lz4_flag = 0x2000;
constexpr std::uint64_t zstd_flag = 0x8000;
constexpr std::uint64_t exact_flag = 0x100000;
constexpr std::uint64_t family_flag = 0x200000;
constexpr std::size_t max_images_per_module = 1024;
constexpr std::uint64_t max_decompressed_bytes = 512 << 20;

struct Entry {
  EntryHeader header;
  std::string_view payload;
  Image image;

  bool is_compressed() const { return (header.flags & (lz4_flag | zstd_flag)) != 0; }
  std::uint64_t size() const { return is_compressed() ? header.uncompressed_size : payload.size(); }

  /// Libraries hold PTX that is obfuscated, and cubins in forms that only the driver reads.
  bool is_readable() const { return image.kind != Image::Kind::lto && header.reserved == 0; }
};

std::optional<Image> image_of(const EntryHeader& header) {
  Arch target{static_cast<int>(header.arch & 0xFFFFU)};
  if ((header.flags & exact_flag) != 0) target.variant = Arch::Variant::exact;
  if ((header.flags & family_flag) != 0) target.variant = Arch::Variant::family;
  switch (header.kind) {
    case 1: return Image{Image::Kind::ptx, target, formatted("{}.{}", header.format_major, header.format_minor)};
    case 2:
    case 16: return Image{Image::Kind::sass, target};
    case 8: return Image{Image::Kind::lto, target};
    default: return std::nullopt;
  }
}

std::vector<Entry> read_entries(std::string_view bytes) {
  std::vector<Entry> entries;
  while (!bytes.empty()) {
    const auto header = read_at<EntryHeader>(bytes, 0);
    if (header.header_size < sizeof header) throw InputError("a fatbin in it is damaged");
    const auto payload = slice(bytes, header.header_size, header.payload_size);
    if (const auto image = image_of(header)) entries.push_back({header, payload, *image});
    if (entries.size() > max_images_per_module)
      throw InputError(formatted("a module has more than the limit of {} images", max_images_per_module));
    bytes.remove_prefix(header.header_size + payload.size());
  }
  return entries;
}

std::string content_of(const Entry& entry) {
  if (!entry.is_compressed()) return std::string(entry.payload);
  const auto packed = slice(entry.payload, 0, entry.header.compressed_size);
  std::string content(entry.size(), '\0');
  const auto size =
      (entry.header.flags & zstd_flag) != 0
          ? ZSTD_decompress(content.data(), content.size(), packed.data(), packed.size())
          : static_cast<std::size_t>(LZ4_decompress_safe(packed.data(), content.data(), static_cast<int>(packed.size()),
                                                         static_cast<int>(content.size())));
  if (size != content.size()) throw InputError("a compressed image in it is damaged");
  return content;
}

void find_toolkits(Module& module, const std::vector<Entry>& entries) {
  module.toolkits = toolkits_that_write_ptx(module.ptx_version());
  const auto cubin =
      std::ranges::find_if(entries, [](const Entry& entry) { return !entry.is_compressed() && is_elf(entry.payload); });
  if (cubin != entries.end()) note_toolkit(module, ElfFile(cubin->payload));
}

/// Every image of a module has the same, as the host's code names them all.
Strings kernels_of(const Entry& entry) {
  if (entry.size() > max_decompressed_bytes)
    throw InputError(formatted("an image is larger than the limit of {} MiB", max_decompressed_bytes >> 20));
  const auto content = content_of(entry);
  if (entry.image.kind == Image::Kind::ptx) return kernels_of_ptx(content);
  return is_elf(content) ? kernels_of_cubin(ElfFile(content)) : Strings();
}

Module read_module(std::string_view bytes, Depth depth) {
  const auto entries = read_entries(bytes);
  Module module{.is_empty = bytes.empty()};
  const Entry* smallest = nullptr;
  for (const auto& entry : entries) {
    module.images.push_back(entry.image);
    if (entry.is_readable() && (smallest == nullptr || entry.size() < smallest->size())) smallest = &entry;
  }
  find_toolkits(module, entries);
  if (smallest != nullptr && depth == Depth::kernels) module.kernels = kernels_of(*smallest);
  if (smallest == nullptr || smallest->size() > max_empty_image_bytes) return module;

  const auto content = content_of(*smallest);
  if (smallest->image.kind == Image::Kind::ptx) {
    module.is_empty = content.find(".version") != std::string::npos && ptx_is_empty(content);
  } else if (is_elf(content)) {
    const ElfFile cubin(content);
    module.is_empty = cubin_is_empty(cubin);
    note_toolkit(module, cubin);
  }
  return module;
}

}  // namespace

bool is_fatbin(std::string_view bytes) { return bytes.starts_with("\x50\xED\x55\xBA"); }

std::map<std::uint64_t, Module> read_fatbins(std::string_view bytes, Depth depth) {
  std::map<std::uint64_t, Module> modules;
  // The linker pads between containers with zeros.
  for (auto offset = bytes.find_first_not_of('\0'); offset != std::string_view::npos;) {
    const auto header = read_at<ContainerHeader>(bytes, offset);
    if (!is_fatbin(bytes.substr(offset)) || header.header_size < sizeof header)
      throw InputError("a fatbin in it is damaged");
    modules[offset] = read_module(slice(bytes, offset + header.header_size, header.entries_size), depth);
    offset = bytes.find_first_not_of('\0', offset + header.header_size + header.entries_size);
  }
  return modules;
}

}  // namespace archgrid

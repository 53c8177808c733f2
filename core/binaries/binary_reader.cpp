#include "core/binaries/binary_reader.hpp"

#include <re2/re2.h>

#include <fstream>

#include "core/base/bytes.hpp"
#include "core/base/format.hpp"
#include "core/base/mapped_file.hpp"
#include "core/binaries/archive_reader.hpp"
#include "core/binaries/fatbin.hpp"
#include "core/binaries/host_compilers.hpp"
#include "core/binaries/image_content.hpp"

namespace archgrid {
namespace {

bool is_binary(std::string_view bytes) {
  return is_elf(bytes) || is_static_archive(bytes) || is_zip(bytes) || is_fatbin(bytes);
}

/// The offsets in .nv_fatbin of the modules that a device link made. Their wrappers have version 2.
std::set<std::uint64_t> device_link_offsets(const ElfFile& elf, const ElfFile::Section& fatbins) {
  constexpr std::uint64_t wrapper_bytes = 24;
  const auto* wrappers = elf.find(".nvFatBinSegment");
  if (wrappers == nullptr) return {};
  std::vector<std::uint64_t> pointers;
  for (std::uint64_t offset = 0; offset + wrapper_bytes <= wrappers->bytes.size(); offset += 8) {
    if (read_at<std::uint64_t>(wrappers->bytes, offset) == 0x2'466243B1) pointers.push_back(offset + 8);
  }
  // In an object both the pointer and the address are zero, which is right for the one module that nvlink writes.
  std::set<std::uint64_t> offsets;
  for (const auto address : elf.pointers_at(*wrappers, pointers)) offsets.insert(address - fatbins.address);
  return offsets;
}

/// The names of the relocatable modules, in their order. The section has other entries too.
Strings relocatable_module_ids(const ElfFile& elf) {
  const auto* section = elf.find("__nv_module_id");
  auto ids = section == nullptr ? Strings() : split(section->bytes, std::string_view("\0", 1));
  std::erase_if(ids, [](const std::string& id) { return id.starts_with("def ") || id == "__NV_MODULE_ID"; });
  return ids;
}

Binary read_elf(std::string_view bytes, const std::string& name, Depth depth) {
  const ElfFile elf(bytes);
  if (elf.header().e_machine == EM_CUDA) {
    auto module = module_of_cubin(elf);
    if (depth >= Depth::kernels) module.kernels = kernels_of_cubin(elf);
    return {name, {module}, false};
  }
  Binary binary{.path = name, .is_linked = elf.header().e_type != ET_REL, .compilers = compilers_of(elf)};
  if (const auto* section = elf.find(".nv_fatbin")) {
    const auto links = device_link_offsets(elf, *section);
    for (auto& [offset, module] : read_fatbins(section->bytes, depth)) {
      if (links.contains(offset)) module.role = Module::Role::device_link;
      binary.modules.push_back(std::move(module));
    }
  }
  if (const auto* section = elf.find("__nv_relfatbin")) {
    auto modules = read_fatbins(section->bytes, depth);
    const auto ids = relocatable_module_ids(elf);
    std::size_t index = 0;
    for (auto& entry : modules) {
      // nvcc links in its device runtime, whose code for every card would hide that the program has none.
      if (ids.size() == modules.size() && ids[index++].find("_cuda_device_runtime_cu_") != std::string::npos) continue;
      binary.modules.emplace_back(std::move(entry.second)).role = Module::Role::relocatable;
    }
  }
  return binary;
}

/// An InputError that already starts with the name of the file or member at fault.
class NamedError : public InputError {
 public:
  using InputError::InputError;
};

class BinaryReader {
 public:
  explicit BinaryReader(Depth depth) : depth_(depth) {}

  std::vector<Binary> read(std::string_view bytes, const std::string& name, int nesting) {
    try {
      auto binaries = read_any_kind(bytes, name, nesting);
      std::erase_if(binaries, [](const Binary& binary) { return binary.modules.empty(); });
      return binaries;
    } catch (const NamedError&) {
      throw;
    } catch (const InputError& error) {
      throw NamedError(formatted("{}: {}", name, error.what()));
    }
  }

 private:
  std::vector<Binary> read_any_kind(std::string_view bytes, const std::string& name, int nesting) {
    if (is_elf(bytes)) return {read_elf(bytes, name, depth_)};
    if (is_zip(bytes) || is_static_archive(bytes)) return read_archive(bytes, name, nesting);
    if (bytes.starts_with("!<thin>")) throw InputError("a thin archive holds no code; name its objects");
    if (!is_fatbin(bytes)) throw InputError("it is not a 64-bit ELF file, a static archive, a wheel or a fatbin");
    Binary binary{.path = name, .is_linked = false};
    for (auto& entry : read_fatbins(bytes, depth_)) binary.modules.push_back(std::move(entry.second));
    return {binary};
  }

  /// A wheel's members are binaries of their own. A static archive's objects are one, as a device link spans them.
  std::vector<Binary> read_archive(std::string_view bytes, const std::string& name, int nesting) {
    if (nesting == max_archive_depth)
      throw InputError(formatted("archives nest deeper than the limit of {}", max_archive_depth));
    std::vector<Binary> members;
    archives_.visit_members(bytes, is_binary, [&](const std::string& member, std::string_view content) {
      std::ranges::move(read(content, formatted("{}:{}", name, member), nesting + 1), std::back_inserter(members));
    });
    if (is_zip(bytes)) return members;
    Binary whole{.path = name, .is_linked = false};
    for (auto& member : members) {
      std::ranges::move(member.modules, std::back_inserter(whole.modules));
      std::ranges::move(member.compilers, std::back_inserter(whole.compilers));
    }
    return {whole};
  }

  Depth depth_;
  ArchiveReader archives_;
};

bool is_foreign_folder(const fs::path& folder) {
  static const RE2 cmake_probes(R"(/CMakeFiles/(?:\d+\.\d+\.[^/]+|CMakeTmp|CMakeScratch)$|/\.git$)", RE2::Latin1);
  std::error_code unreadable;
  return RE2::PartialMatch(folder.string(), cmake_probes) || fs::exists(folder / "pyvenv.cfg", unreadable) ||
         fs::exists(folder / "conda-meta", unreadable);
}

/// Zip files other than wheels are data, such as NumPy's.
bool may_hold_device_code(const fs::path& file) {
  std::string start(8, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return is_zip(start) ? file.extension() == ".whl" : is_binary(start);
}

}  // namespace

std::vector<Binary> read_binaries(std::string_view bytes, const std::string& name, Depth depth) {
  return BinaryReader(depth).read(bytes, name, 0);
}

std::vector<Binary> read_binaries_in_file(const fs::path& file, const std::string& name, Depth depth) {
  return read_binaries(MappedFile(file).bytes(), name, depth);
}

std::vector<fs::path> find_binary_files(const fs::path& folder) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied), end; entry != end;
       ++entry) {
    if (entry->is_symlink()) continue;
    if (entry->is_directory() && is_foreign_folder(entry->path())) entry.disable_recursion_pending();
    if (entry->is_regular_file() && may_hold_device_code(entry->path())) files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace archgrid

#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/strings.hpp"
#include "core/binaries/note.hpp"
#include "core/cuda/arch.hpp"
#include "core/cuda/compiler.hpp"
#include "core/model/platform.hpp"

namespace archgrid {

/// How far a binary is read. Finding its kernels means decompressing an image of every module.
enum class Depth : std::uint8_t { targets, kernels, code };

/// One form of a module's code.
struct Image {
  enum class Kind : std::uint8_t { sass, ptx, lto, tile };

  Kind kind = Kind::sass;
  Arch target;
  std::string ptx_version;
  bool is_zstd = false;          // older drivers cannot decompress it
  bool is_concatenated = false;  // with others into one entry, by `nvcc --concat`

  /// As nvcc's `code=` spells it: sm_90, compute_90 or lto_90. Tile IR is tile_90.
  std::string name() const {
    if (kind == Kind::sass) return target.name();
    if (kind == Kind::tile) return "tile_" + target.bare_name();
    return (kind == Kind::ptx ? "compute_" : "lto_") + target.bare_name();
  }
};

/// The device code of one source file, or of one device link. The driver picks one of its images.
struct Module {
  enum class Role : std::uint8_t {
    whole,
    relocatable,  // compiled with -rdc
    device_link   // what nvlink made of the relocatable ones
  };

  std::vector<Image> images;
  Role role = Role::whole;
  bool is_empty = false;       // no kernels and no symbols: a link stub, or a host-only file
  Strings toolkits;            // the releases that can have made it, such as "12.8"; empty if it does not tell
  Strings kernels;             // their symbols, from Depth::kernels on
  std::string fatbin;          // all its bytes, at Depth::code; empty for a bare cubin
  bool names_toolkit = false;  // `toolkits` is a cubin's own word, and not inferred from the version of its PTX
  bool is_sample = false;      // it was decompressed to speak for other modules, whose toolkit may yet differ
  std::string unknown_entry;   // what it has that archgrid does not read, such as "entries of kind 0x200"

  bool has_tile_ir() const { return std::ranges::count(images, Image::Kind::tile, &Image::kind) > 0; }

  /// Empty if it has no PTX.
  std::string ptx_version() const {
    for (const auto& image : images) {
      if (image.kind == Image::Kind::ptx) return image.ptx_version;
    }
    return {};
  }
};

/// An executable, library, object or static archive that has device code, or may have.
struct Binary {
  std::string path;  // "a.whl:pkg/ext.so" for one in a wheel
  std::vector<Module> modules;
  bool is_linked = true;              // false for objects and static archives
  std::vector<Compiler> compilers;    // that have signed it; in a linked file, those of its libraries too
  std::optional<Cpu> cpu;             // empty for a fatbin or cubin, and for other kinds of CPU
  std::set<Note> notes;               // on code that is not in `modules`
  std::set<std::string> amd_targets;  // such as gfx90a
};

}  // namespace archgrid

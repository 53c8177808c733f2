#include "core/cuda/compiler.hpp"

#include <re2/re2.h>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/json.hpp"
#include "core/base/strings.hpp"
#include "core/base/version.hpp"
#include "core/cuda/knowledge.hpp"

namespace archgrid {

ARCHGRID_JSON(Compiler, family, version, path)

void to_json(Json& json, const CompilerChoice& value) { json = value.name(); }
void from_json(const Json& json, CompilerChoice& value) { value = CompilerChoice::parse(json.get<std::string>()); }
ARCHGRID_JSON_TEXT(CompilerChoice)

std::string Compiler::c_path() const {
  static const RE2 clang(R"(clang\+\+([^/]*)$)");
  static const RE2 gcc(R"(g\+\+([^/]*)$)");
  static const RE2 either(R"(c\+\+([^/]*)$)");
  auto driver = path;
  if (!RE2::Replace(&driver, clang, R"(clang\1)") && !RE2::Replace(&driver, gcc, R"(gcc\1)"))
    RE2::Replace(&driver, either, R"(cc\1)");
  return driver;
}

std::string describe(const Compiler& compiler) {
  const auto name = compiler.family == CompilerFamily::other
                        ? "host compiler"
                        : formatted("{} {}", name_of(compiler.family), compiler.version);
  return compiler.path.empty() ? name : formatted("{} ({})", name, compiler.path);
}

CompilerChoice CompilerChoice::parse(std::string_view text) {
  static const RE2 form(R"((gcc|g\+\+|clang(?:\+\+)?)(?:[-_ @/]?(\d{1,3}(?:\.\d{1,3}){0,2}))?)");
  std::string program;
  CompilerChoice choice;
  if (!RE2::FullMatch(lowercase(trim(text)), form, &program, &choice.version)) {
    throw InputError(
        formatted("'{}' is not a compiler; write it like gcc-13, clang-19, gcc or default", shortened(text, 80)));
  }
  if (program.starts_with("clang")) choice.family = CompilerFamily::clang;
  return choice;
}

std::string CompilerChoice::name() const { return name_of(family) + (version.empty() ? "" : "-" + version); }

bool CompilerChoice::is_met_by(const Compiler& compiler) const {
  return compiler.family == family && version_starts_with(compiler.version, version);
}

std::optional<int> newest_compiler_of(std::string_view prefix, CompilerFamily family) {
  const auto& newest = toolkit_releases().back().version;
  if (family == CompilerFamily::other || (version_starts_with(newest, prefix) && prefix != newest)) return std::nullopt;
  std::optional<int> limit;
  for (const auto& release : toolkit_releases()) {
    if (version_starts_with(release.version, major_minor(prefix)))
      limit = family == CompilerFamily::gcc ? release.newest_gcc : release.newest_clang;
  }
  return limit;
}

std::optional<std::string> why_nvcc_refuses(std::string_view prefix, CompilerFamily family, std::string_view version) {
  const auto limit = newest_compiler_of(prefix, family);
  if (!limit || parse_integer(major_of(version)).value_or(0) <= *limit) return std::nullopt;
  return formatted("CUDA {0} does not support {1} {2}; it takes {1} {3} at most", prefix,
                   family == CompilerFamily::gcc ? "GCC" : "Clang", version, *limit);
}

}  // namespace archgrid

#include "core/binaries/host_compilers.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "core/base/format.hpp"
#include "core/base/strings.hpp"
#include "core/base/version.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_listed_compilers = 8;

void add_compiler_once(std::vector<Compiler>& compilers, const Compiler& compiler) {
  if (compilers.size() < max_listed_compilers && !contains(compilers, compiler)) compilers.push_back(compiler);
}

/// Clang links GCC's start-up files, and libraries are mostly older than the program's own compiler.
bool is_less_likely_maker(const Compiler& left, const Compiler& right) {
  return left.family != right.family ? right.family == CompilerFamily::clang
                                     : compare_versions(left.version, right.version) < 0;
}

}  // namespace

std::vector<Compiler> compilers_of(const ElfFile& elf) {
  static const RE2 gcc(R"(^GCC: \(.*?\) (\d{1,3}\.\d{1,3}\.\d{1,3}))", RE2::Latin1);
  static const RE2 clang(R"(\bclang version (\d{1,3}\.\d{1,3}\.\d{1,3}))", RE2::Latin1);
  static const RE2 nvidias(R"(\(Red Hat [4-8]\.)", RE2::Latin1);
  const auto* section = elf.find(".comment");
  if (section == nullptr) return {};
  std::vector<Compiler> compilers;
  std::vector<Compiler> like_nvidias;
  for (const auto& entry : split(section->bytes.substr(0, 1 << 16), std::string_view("\0", 1))) {
    std::string version;
    if (RE2::PartialMatch(entry, clang, &version)) add_compiler_once(compilers, {CompilerFamily::clang, version});
    if (RE2::PartialMatch(entry, gcc, &version))
      add_compiler_once(RE2::PartialMatch(entry, nvidias) ? like_nvidias : compilers, {CompilerFamily::gcc, version});
  }
  // The first is that of the start-up files, which come from the compiler that linked.
  if (compilers.empty() && !like_nvidias.empty()) return {like_nvidias.front()};
  return compilers;
}

void HostCompilers::add(const Binary& binary) {
  for (const auto& compiler : binary.compilers)
    add_compiler_once(binary.is_linked ? of_linked_files_ : of_objects_, compiler);
}

/// An object names its one compiler. A linked file also names those of all that went into it.
std::vector<Compiler> HostCompilers::makers(const Compiler& offered) const {
  if (!of_objects_.empty() || of_linked_files_.empty()) return of_objects_;
  const auto likeliest = std::ranges::max(of_linked_files_, is_less_likely_maker);
  const bool is_offered_among_them =
      std::ranges::any_of(of_linked_files_, [&](const Compiler& each) { return each.is_same_release(offered); });
  if (!is_offered_among_them || likeliest.family != offered.family || likeliest.is_same_release(offered))
    return {likeliest};
  return {offered, likeliest};
}

void HostCompilers::judge(const Compiler& offered, const std::optional<CompilerChoice>& choice,
                          Outcome& outcome) const {
  auto found = makers(offered);
  if (found.empty() && !offered.path.empty()) found.push_back(offered);
  const auto is_asked_for = [&](const Compiler& compiler) { return !choice || choice->is_met_by(compiler); };
  std::ranges::stable_partition(found, is_asked_for);
  Strings names;
  for (const auto& compiler : found) names.push_back(describe(compiler.is_same_release(offered) ? offered : compiler));
  const auto& all = outcome.evidence.host_compiler = join(names, " and ");
  if (outcome.state != CellState::built || std::ranges::all_of(found, is_asked_for)) return;
  const auto finding = formatted("the binaries were made by {}, and the cell asked for {}", all, choice.value().name());
  if (is_asked_for(found.front())) return outcome.warnings.push_back(finding);
  outcome.state = CellState::wrong_binary;
  outcome.reason = finding;
  outcome.cause = Cause::wrong_compiler;
  outcome.fix =
      "Make the build follow $CXX and $CUDAHOSTCXX: look for a fixed -ccbin, CXX or CMAKE_CUDA_HOST_COMPILER.";
}

}  // namespace archgrid

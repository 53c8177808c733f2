#include "core/placement/compiler_match.hpp"

#include "core/base/version.hpp"
#include "core/cuda/knowledge.hpp"

namespace archgrid {
namespace {

/// The oldest toolkit whose compilers most others take too.
constexpr auto usual_toolkit = "12.8";

/// Empty if the cell allows no release that takes the compiler.
std::string command_for_toolkit_taking(const CompilerChoice& choice, const Demand& demand) {
  for (const auto& release : toolkit_releases()) {
    if (version_starts_with(release.version, major_minor(demand.toolkit)) &&
        !why_nvcc_refuses(release.version, choice.family, choice.version))
      return "archgrid toolkit install " + release.version;
  }
  return {};
}

}  // namespace

const Compiler* choose_compiler(const CompilerChoice& choice, const std::vector<Compiler>& compilers,
                                const std::string& toolkit) {
  const Compiler* newest = nullptr;
  for (const auto& compiler : compilers) {
    if (!choice.is_met_by(compiler) || why_nvcc_refuses(toolkit, compiler.family, compiler.version)) continue;
    if (&compiler == &compilers.front()) return &compiler;
    if (newest == nullptr || compare_versions(major_of(compiler.version), major_of(newest->version)) > 0)
      newest = &compiler;
  }
  return newest;
}

CompilerChoice compiler_to_install(CompilerChoice choice, const std::string& toolkit) {
  if (!choice.version.empty()) return choice;
  const auto usual = newest_compiler_of(usual_toolkit, choice.family).value();
  choice.version = std::to_string(newest_compiler_of(toolkit, choice.family).value_or(usual));
  return choice;
}

Obstacle missing_compiler(const CompilerChoice& choice, const std::vector<Compiler>& compilers, const Demand& demand,
                          const std::string& toolkit) {
  const auto refusal = why_nvcc_refuses(toolkit, choice.family, choice.version);
  if (refusal && choose_compiler(choice, compilers, "") != nullptr)
    return {.kind = Obstacle::Kind::compiler_for_toolkit,
            .detail = *refusal,
            .fix = command_for_toolkit_taking(choice, demand)};
  const auto wanted = compiler_to_install(choice, toolkit).name();
  return {.kind = Obstacle::Kind::no_compiler, .wanted = wanted, .fix = "archgrid compiler install " + wanted};
}

}  // namespace archgrid

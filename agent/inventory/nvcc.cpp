#include "agent/inventory/nvcc.hpp"

#include <re2/re2.h>

#include "agent/inventory/host_environment.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/cuda/arch.hpp"
#include "core/cuda/knowledge.hpp"
#include "process/process.hpp"

namespace archgrid {
namespace {

std::string require_output(const fs::path& nvcc, const std::string& option) {
  const auto answer = capture_process({.argv = {nvcc, option}});
  if (!answer.outcome.succeeded()) {
    throw InputError(formatted("'{} {}' {}", nvcc.string(), option, answer.outcome.describe()));
  }
  return answer.output;
}

Strings capabilities_in(std::string_view listing) {
  std::vector<Arch> targets;
  for (const auto& word : split(listing, " \r\n")) {
    if (const auto target = parse_arch(word)) targets.push_back(*target);
  }
  std::sort(targets.begin(), targets.end());
  Strings names;
  for (const auto target : targets) names.push_back(target.name());
  return names;
}

/// A dry run prints nvcc's own folder first. It then fails, as it has no such file to compile.
fs::path compiler_behind(const fs::path& nvcc) {
  static const RE2 own_folder(R"((?m)^#\$ _HERE_=(.+)$)");
  std::string folder;
  const auto dry_run = capture_process({.argv = {nvcc, "--dryrun", "no-input"}});
  if (!RE2::PartialMatch(dry_run.errors, own_folder, &folder)) return nvcc;
  const auto compiler = fs::path(folder) / "nvcc";
  return is_present(compiler) ? compiler : nvcc;
}

/// The newest that its assembler lists; empty if that lists none.
std::string ptx_version_of(const fs::path& compiler) {
  std::string newest;
  const auto listing = capture_process({.argv = {compiler.parent_path() / "ptxas", "--list-version"}});
  for (const auto& word : split(listing.output, " \r\n")) {
    if (is_version(word) && compare_versions(word, newest) > 0) newest = word;
  }
  return newest;
}

}  // namespace

fs::path runnable_nvcc(const fs::path& nvcc) {
  auto target = resolved(nvcc);
  return target.filename() == "nvcc" ? target : fs::absolute(nvcc);
}

NvccAnswers ask_nvcc(const fs::path& nvcc) {
  static const RE2 version(R"(Cuda compilation tools, release [\d.]+, V(\d+(?:\.\d+)+))");
  NvccAnswers answers;
  if (!RE2::PartialMatch(require_output(nvcc, "--version"), version, &answers.version)) {
    throw InputError(formatted("'{} --version' names no CUDA release", nvcc.string()));
  }
  answers.capabilities = capabilities_in(require_output(nvcc, "--list-gpu-code"));
  answers.compiler = compiler_behind(nvcc);
  if (is_past_known_toolkits(answers.version)) answers.ptx_version = ptx_version_of(answers.compiler);
  return answers;
}

}  // namespace archgrid

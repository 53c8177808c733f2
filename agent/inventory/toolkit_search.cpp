#include "agent/inventory/toolkit_search.hpp"

#include <set>

#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/toolkit_layout.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

bool search_is_named_only() {
  const auto mode = environment_value("ARCHGRID_TOOLKIT_SEARCH");
  if (mode.empty() || mode == "all" || mode == "named") return mode == "named";
  throw InputError(formatted("ARCHGRID_TOOLKIT_SEARCH is '{}'; it takes 'all' or 'named'", shortened(mode, 40)));
}

fs::path nvcc_at(const std::string& named_path) {
  if (named_path.empty()) throw InputError("the path is empty");
  auto path = fs::absolute(named_path);
  if (!is_present(path)) throw InputError("there is no such file or folder");
  if (!fs::is_directory(path)) return path;
  const auto found = paths_matching(path, "{bin/nvcc,nvcc}");
  if (found.empty()) throw InputError("it has no bin/nvcc");
  return found.front();
}

bool is_incomplete(const NvccAnswers& nvcc) {
  return is_present(incomplete_marker(resolved(nvcc.compiler).parent_path().parent_path()));
}

/// A wrapper script does not tell what it runs while the host has no compiler.
bool is_unexplained_wrapper(const NvccAnswers& nvcc) {
  return !is_present(nvcc.compiler.parent_path() / "nvcc.profile");
}

std::string stamp_of_all(const std::vector<Toolkit>& toolkits) {
  std::string stamp;
  for (const auto& toolkit : toolkits) {
    stamp += stamp_of(toolkit.nvcc) + stamp_of(fs::path(toolkit.root) / "bin/nvcc");
    for (const auto& folder : toolkit.library_folders) stamp += stamp_of(folder);
  }
  return stamp;
}

}  // namespace

ToolkitFinder::ToolkitFinder(Strings named_paths) : named_only_(search_is_named_only()) {
  for (auto& path : split(environment_value("ARCHGRID_TOOLKITS"), ":")) named_paths.push_back(std::move(path));
  for (const auto& path : named_paths) {
    try {
      named_.push_back({nvcc_at(path), "named"});
      if (is_incomplete(answers_of(runnable_nvcc(named_.back().path))))
        throw InputError("its install has not finished");
    } catch (const InputError& error) {
      throw InputError(formatted("no CUDA toolkit at '{}': {}", path, error.what()));
    }
  }
}

const NvccAnswers& ToolkitFinder::answers_of(const fs::path& nvcc) {
  auto& known = remembered_[nvcc];
  if (known.stamp != stamp_of(nvcc) + stamp_of(known.answers.compiler) || is_unexplained_wrapper(known.answers)) {
    known.answers = ask_nvcc(nvcc);  // a failure is not remembered: it may be the host's, and pass
    known.stamp = stamp_of(nvcc) + stamp_of(known.answers.compiler);
  }
  return known.answers;
}

std::vector<Toolkit> ToolkitFinder::find() {
  auto candidates = named_;
  if (!named_only_) {
    for (auto& candidate : nvccs_in_usual_places()) candidates.push_back(std::move(candidate));
  }
  std::vector<Toolkit> toolkits;
  std::set<fs::path> compilers;
  for (const auto& [path, origin] : candidates) {
    try {
      const auto nvcc = runnable_nvcc(path);
      const auto& answers = answers_of(nvcc);
      if (origin != "named" && is_unexplained_wrapper(answers)) continue;
      if (is_incomplete(answers) || !compilers.insert(resolved(answers.compiler)).second) continue;
      toolkits.push_back(describe_toolkit(answers, origin));
      if (origin == "named") toolkits.back().nvcc = nvcc;  // the owner's wrapper script may add flags
    } catch (const InputError&) {
      continue;  // not a working nvcc, or no longer one
    }
  }
  return toolkits;
}

std::vector<Toolkit> ToolkitFinder::find_recent(Milliseconds age) {
  if (!searched_at_ || SteadyClock::now() - *searched_at_ >= age || stamp_of_all(recent_) != recent_stamp_) {
    recent_ = find();
    recent_stamp_ = stamp_of_all(recent_);
    searched_at_ = SteadyClock::now();
  }
  return recent_;
}

}  // namespace archgrid

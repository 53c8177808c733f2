#include "agent/carry/carried_files.hpp"

#include <set>

#include "core/base/format.hpp"

namespace archgrid {

CarriedFiles::CarriedFiles(fs::path source_root, const Recipe& recipe, const StepRunner& runner)
    : root_(std::move(source_root)) {
  if (resolved(root_) != root_) throw InputError("the build has replaced its own source folder");
  if (!recipe.carry) add(root_);
  for (const auto& pattern : recipe.carry.value_or(Strings())) {
    if (paths_named(runner.directory, pattern).empty())
      throw InputError(formatted("there is no {} after the build", pattern));
  }
  auto patterns = recipe.binaries.value_or(Strings());
  if (recipe.carry) patterns.insert(patterns.end(), recipe.carry->begin(), recipe.carry->end());
  for (const auto& step : recipe.test) {
    if (!step.gtest.empty()) patterns.push_back(step.gtest);
  }
  for (const auto& pattern : patterns) {
    for (const auto& path : paths_named(runner.directory, pattern)) add(path);
  }
}

bool CarriedFiles::is_in_source(const fs::path& path) const {
  return stays_inside(path.lexically_normal().lexically_relative(root_));
}

void CarriedFiles::add(const fs::path& path) {
  const auto name_of_file = [&](const fs::path& file) { return file.lexically_relative(root_); };
  if (!is_in_source(path)) throw InputError(formatted("{} is outside the source", name_of_file(path).string()));
  auto walked = root_;
  for (const auto& part : name_of_file(path.lexically_normal())) {
    if (part.empty() || part == ".") continue;
    walked /= part;
    if (!is_present(walked)) return;  // a link that leads nowhere
    if (!fs::is_symlink(walked)) continue;
    const auto target = fs::canonical(walked);
    if (!is_in_source(target))
      throw InputError(formatted("{} is a link that leaves the source", name_of_file(walked).string()));
    members_.emplace(name_of_file(walked), walked);
    walked = target;
  }
  if (!fs::is_regular_file(walked) && !fs::is_directory(walked)) return;
  const bool is_new = walked == root_ ? path == root_ || path.lexically_normal() == root_ / ""
                                      : members_.emplace(name_of_file(walked), walked).second;
  if (!is_new || !fs::is_directory(walked)) return;
  for (const auto& entry : fs::directory_iterator(walked)) {
    if (entry.path().filename() != ".git") add(entry.path());
  }
}

Strings words_of_tests(const Recipe& recipe) {
  std::set<std::string> words;
  for (const auto& step : recipe.test) {
    for (auto& word : split(step.script, " \t\n;&|()<>\"'`=")) words.insert(std::move(word));
  }
  return {words.begin(), words.end()};
}

}  // namespace archgrid

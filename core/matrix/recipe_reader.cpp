#include "core/matrix/recipe_reader.hpp"

#include <re2/re2.h>

#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/quantities.hpp"

namespace archgrid {

namespace {

Milliseconds read_duration(const Node& node) {
  const auto limit = as_duration(node.text());
  if (!limit) node.fail(formatted("'{}' is not a time limit; write it like 90s, 30m or 6h", node.text()));
  return *limit;
}

std::string read_path(const Node& node) {
  if (node.text().empty() || !stays_inside(node.text()))
    node.fail(formatted("'{}' must be a relative path inside the source", node.text()));
  return node.text();
}

Strings read_paths(const Node& node) {
  Strings paths;
  for (const Node& item : node.one_or_many()) paths.push_back(read_path(item));
  return paths;
}

OutputRule read_output(const Node& node) {
  if (node.kind != Node::Kind::map) return {read_path(node)};
  node.entries({"path", "when"});
  const Node* path = node.find("path");
  if (path == nullptr) node.fail("an output needs 'path'");
  OutputRule rule{read_path(*path)};
  if (const Node* when = node.find("when"))
    rule.when = when->blame([&] { return from_name<KeepWhen>(lowercase(trim(when->text()))); });
  return rule;
}

std::vector<OutputRule> read_outputs(const Node& node) {
  std::vector<OutputRule> rules;
  for (const Node& item : node.one_or_many()) {
    if (rules.size() == 100) item.fail("too many outputs; the limit is 100, and each may be a folder or a pattern");
    rules.push_back(read_output(item));
  }
  return rules;
}

void add_patterns(const Node* node, Strings& patterns) {
  if (node == nullptr) return;
  for (const Node& item : node->one_or_many()) {
    if (patterns.size() == 20 || item.text().size() > 1024) item.fail("a step is limited to 20 patterns of 1024 bytes");
    const RE2 pattern(item.text(), RE2::Quiet);
    if (!pattern.ok()) item.fail("not a regular expression: " + pattern.error());
    if (RE2::PartialMatch("", pattern)) item.fail("this regular expression matches even an empty line");
    patterns.push_back(item.text());
  }
}

void add_variables(const Node* node, Values& variables) {
  static const RE2 valid_name(R"([A-Za-z_]\w*)");
  static const RE2 reserved(
      R"(MATRIX_.*|ARCHGRID_.*|CUDA_VISIBLE_DEVICES|CUDA_(FORCE|DISABLE)_PTX_JIT|CUDA_CACHE_(PATH|DISABLE))");
  static const RE2 expansion(R"(\$\{\{|\$\{?(MATRIX_|ARCHGRID_|CUDA|HOME\b|PWD\b|\w*PATH\b))");
  if (node == nullptr) return;
  for (const auto& entry : node->entries()) {
    if (!RE2::FullMatch(entry.key, valid_name)) entry.fail("a variable's name has only letters, digits and '_'");
    if (RE2::FullMatch(entry.key, reserved)) entry.fail("archgrid sets this variable, from the cell's keys");
    if (RE2::PartialMatch(entry.text(), expansion))
      entry.fail("values are not expanded; export this one in the script");
    variables[entry.key] = entry.text();
  }
}

/// Reads the keys that may stand both in a step and, for all steps, at the top level.
void add_settings(const Node& node, Phase phase, Step& step) {
  add_variables(node.find("env"), step.env);
  if (phase == Phase::build && node.path.empty()) return;
  add_patterns(node.find("pass_if"), step.pass_if);
  add_patterns(node.find("fail_if"), step.fail_if);
  if (const Node* retries = node.find("retries")) {
    const auto count = parse_integer(trim(retries->text())).value_or(-1);
    if (count < 0 || count > 10)
      retries->fail(formatted("'{}' is not a number from 0 to 10", shortened(retries->text(), 80)));
    step.retries = static_cast<int>(count);
  }
}

void read_command(const Node& node, bool is_gtest, Step& step) {
  if (is_gtest) {
    step.gtest = read_path(node);
    if (step.gtest.find(" -") != std::string::npos) node.fail("this is a path; write {gtest: PATH, args: [--flag]}");
    step.name = step.gtest;
  } else {
    step.script = node.text();
    if (trim(step.script).empty()) node.fail("the script is empty");
  }
}

/// `step` comes with the defaults.
Step read_step(const Node& node, Phase phase, bool is_gtest, Step step) {
  if (node.kind != Node::Kind::map) {
    read_command(node, is_gtest, step);
    return step;
  }
  node.entries(step_keys(phase));
  const Node* script = node.find("run");
  const Node* gtest = node.find("gtest");
  if ((script == nullptr) == (gtest == nullptr))
    node.fail(phase == Phase::test ? "a step needs 'run' or 'gtest', and not both" : "a step needs 'run'");
  read_command(gtest == nullptr ? *script : *gtest, gtest != nullptr, step);
  if (const Node* args = node.find("args")) {
    if (gtest == nullptr) args->fail("only a 'gtest' step has them");
    for (const auto& item : args->items()) step.args.push_back(item.text());
  }
  if (const Node* name = node.find("name")) step.name = name->text();
  if (const Node* timeout = node.find("timeout")) step.timeout = read_duration(*timeout);
  add_settings(node, phase, step);
  return step;
}

void add_steps(const Node& document, const char* key, Phase phase, std::vector<Step>& steps) {
  const Node* node = document.find(key);
  if (node == nullptr) return;
  const auto items = node->one_or_many();
  if (steps.size() + items.size() > 100) node->fail("too many steps; the limit is 100");
  Step defaults;
  add_settings(document, phase, defaults);
  for (const Node& item : items) {
    defaults.name = items.size() == 1 ? node->key : formatted("{} {}", node->key, steps.size() + 1);
    steps.push_back(read_step(item, phase, node->key == "gtest", defaults));
    if (std::ranges::count(steps, steps.back().name, &Step::name) > 1) item.fail("two steps have this name");
  }
}

void read_timeouts(const Node& node, Recipe& recipe) {
  if (node.kind != Node::Kind::map) {
    recipe.build_timeout = recipe.test_timeout = read_duration(node);
    return;
  }
  for (const auto& entry : node.entries({"build", "test"})) {
    (entry.key == "build" ? recipe.build_timeout : recipe.test_timeout) = read_duration(entry);
  }
}

}  // namespace

const Strings& recipe_keys() {
  static const Strings keys{"build",   "test",    "gtest",   "timeout", "env",   "binaries",
                            "results", "pass_if", "fail_if", "retries", "carry", "outputs"};
  return keys;
}

Strings step_keys(Phase phase) {
  Strings keys{"name", "run", "timeout", "env", "pass_if", "fail_if"};
  if (phase == Phase::test) keys.insert(keys.end(), {"gtest", "args", "retries"});
  return keys;
}

std::optional<Step> read_setup(const Node& document) {
  const Node* node = document.find("setup");
  if (node == nullptr) return std::nullopt;
  Strings lines;
  for (const Node& line : node->one_or_many()) lines.push_back(line.text());
  Step step{.name = "setup", .script = join(lines, "\n")};
  if (trim(step.script).empty()) node->fail("the script is empty");
  add_variables(document.find("env"), step.env);
  return step;
}

Recipe read_recipe(const Node& document) {
  Recipe recipe;
  add_steps(document, "build", Phase::build, recipe.build);
  add_steps(document, "test", Phase::test, recipe.test);
  add_steps(document, "gtest", Phase::test, recipe.test);
  for (const auto* key : {"pass_if", "fail_if", "retries", "carry"}) {
    if (const Node* node = document.find(key); node != nullptr && recipe.test.empty())
      node->fail("there is no test step for it");
  }
  if (const Node* node = document.find("timeout")) read_timeouts(*node, recipe);
  if (const Node* node = document.find("binaries")) recipe.binaries = read_paths(*node);
  if (const Node* node = document.find("carry")) recipe.carry = read_paths(*node);
  if (const Node* node = document.find("outputs")) recipe.outputs = read_outputs(*node);
  if (const Node* node = document.find("results")) {
    recipe.results = read_paths(*node);
    const bool has_script = std::ranges::any_of(recipe.test, [](const Step& step) { return step.gtest.empty(); });
    if (!has_script && !recipe.results.empty()) node->fail("there is no 'test' step to write them");
  }
  return recipe;
}

}  // namespace archgrid

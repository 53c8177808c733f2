#include "agent/steps/step_scripts.hpp"

#include <cctype>
#include <string_view>

#include "agent/steps/sanitizer.hpp"
#include "core/base/format.hpp"
#include "core/base/strings.hpp"

namespace archgrid {
namespace {

std::string as_shell_words(Strings words) {
  for (auto& word : words) word = shell_word(word);
  return join(words, " ");
}

/// Only its wildcards and alternatives mean something to bash.
std::string as_shell_pattern(std::string_view pattern) {
  std::string escaped;
  for (const char letter : pattern) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && !contains(std::string_view("*?[]{},!/._-"), letter))
      escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

/// GoogleTest's programs are run by a loop.
std::string script_text_of(const Step& step) {
  if (step.gtest.empty()) return step.script;
  return formatted(R"(status=0 found=
for program in {}{}; do
  if [[ -f $program && -x $program ]]; then found=yes; "$program" {} || status=$?; fi
done
[[ $found ]] || {{ echo {} >&2; exit 1; }}
exit $status)",
                   step.gtest.starts_with('/') ? "" : "./", as_shell_pattern(step.gtest), as_shell_words(step.args),
                   shell_word("the build made no program " + step.gtest));
}

/// The start of a command line that makes one environment of the other.
Strings env_command(const Environment& from, const Environment& to) {
  Strings argv{"env"};
  for (const auto& [name, value] : from) {
    if (!to.contains(name)) argv.insert(argv.end(), {"-u", name});
  }
  for (const auto& [name, value] : to) {
    if (!from.contains(name) || from.at(name) != value) argv.push_back(formatted("{}={}", name, value));
  }
  return argv;
}

std::string script_of_steps(const StepScripts& scripts, const std::vector<Step>& steps, const Environment& of_phase,
                            std::optional<SanitizerTool> sanitizer, std::string_view on_failure) {
  auto script = formatted("#!/usr/bin/env bash\ncd {} || exit\nstatus=0\n", shell_word(scripts.directory.string()));
  for (const auto& step : steps) {
    auto environment = step.env;
    environment.insert(of_phase.begin(), of_phase.end());
    const Strings argv{"bash", "-e", "-o", "pipefail", "-c", script_text_of(step)};
    script += formatted("\necho {} >&2\n{} {} </dev/null || {}\n", shell_word("[archgrid] step: " + step.name),
                        as_shell_words(env_command(scripts.of_shell, environment)),
                        as_shell_words(sanitizer ? under_sanitizer(*sanitizer, argv) : argv), on_failure);
  }
  return script + "exit $status\n";
}

}  // namespace

Values variables_shared_by(const std::vector<Step>& steps) {
  auto shared = steps.empty() ? Values() : steps.front().env;
  for (const auto& step : steps)
    std::erase_if(shared, [&](const auto& variable) { return !contains(step.env, variable); });
  return shared;
}

std::string StepScripts::for_build(const std::vector<Step>& steps, const Environment& of_phase) const {
  return script_of_steps(*this, steps, of_phase, std::nullopt, "exit");
}

std::string StepScripts::for_tests(const std::vector<Step>& steps, const Environment& of_phase,
                                   std::optional<SanitizerTool> sanitizer) const {
  return script_of_steps(*this, steps, of_phase, sanitizer, "status=$?");
}

}  // namespace archgrid

#include "agent/steps/script_trace.hpp"

#include <re2/re2.h>

#include "agent/inventory/host_environment.hpp"
#include "core/base/digest.hpp"
#include "core/base/embedded.hpp"
#include "core/base/format.hpp"
#include "core/base/mapped_file.hpp"
#include "core/base/terminal_text.hpp"

namespace archgrid {
namespace {

struct Failure {
  std::string command;
  fs::file_time_type time;
};

/// The step may have put a link to one of the host's files there.
std::string read_trace_file(const fs::path& file) {
  if (fs::is_symlink(file.parent_path()) || !fs::is_regular_file(fs::symlink_status(file))) return {};
  return plain_text(MappedFile(file).bytes().substr(0, 1 << 16));
}

/// Oldest first.
std::vector<Failure> read_failures(const fs::path& folder) {
  std::vector<Failure> failures;
  for (const auto& file : files_matching(folder, "failed-*"))
    failures.push_back({read_trace_file(file), fs::last_write_time(file)});
  std::ranges::stable_sort(failures, {}, &Failure::time);
  return failures;
}

/// Such a command only looks at, or passes on, the exit code of another.
bool does_no_work(const std::string& command) {
  static const RE2 idle(R"(^(?:\[|\(\(|(?:test|false|exit|return)\b|$))");
  return RE2::PartialMatch(command, idle);
}

/// bash gives a command in its own spacing.
bool is_followed_by_and(std::string command, std::string script) {
  static const RE2 spacing(R"(\\\n|[\s;)}])");
  for (auto* text : {&command, &script}) RE2::GlobalReplace(text, spacing, "");
  return !command.empty() && script.find(command + "&&") != std::string::npos;
}

std::string in_quotes(const std::string& command) {
  return formatted("'{}'", shortened(command.substr(0, command.find('\n')), 200));
}

}  // namespace

ScriptTrace::ScriptTrace(const fs::path& scratch) : folder_(scratch / ("trace-" + random_hex(8))) {
  fs::create_directory(folder_);
}

Strings ScriptTrace::arguments(const fs::path& script_file) const {
  return {"-c", std::string(embedded_files().at("agent/steps/data/trace.bash")), script_file, folder_};
}

std::string ScriptTrace::other_fault(const std::string& script, bool has_succeeded,
                                     const Times& results_written) const {
  const auto cut_off = read_trace_file(folder_ / "cut-off");
  if (!has_succeeded && !cut_off.empty() && !cut_off.starts_with("exit") && !cut_off.starts_with("return"))
    return "ended before it ran " + in_quotes(cut_off);

  const auto failures = read_failures(folder_);
  Strings test_commands;  // those that failed, and wrote results since the failure before
  std::string last_command;
  auto last_time = fs::file_time_type::min();
  for (const auto& failure : failures) {
    if (does_no_work(failure.command)) continue;
    if (std::ranges::any_of(results_written, [&](auto time) { return last_time < time && time <= failure.time; }))
      test_commands.push_back(failure.command);
    last_command = failure.command;
    last_time = failure.time;
  }
  if (!has_succeeded && !test_commands.empty() && !contains(test_commands, last_command))
    return formatted("failed at {}, which wrote no results", in_quotes(last_command));

  if (!has_succeeded && !failures.empty()) test_commands.push_back(failures.back().command);
  for (const auto& command : test_commands) {
    if (is_followed_by_and(command, script)) return formatted("never ran what follows {} and '&&'", in_quotes(command));
  }
  return {};
}

bool ScriptTrace::is_whole() const {
  return is_present(folder_ / "finished") || read_trace_file(folder_ / "running").starts_with("exec ");
}

}  // namespace archgrid

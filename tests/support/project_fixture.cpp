#include "tests/support/project_fixture.hpp"

#include <csignal>

namespace archgrid::test {

FinishedRun::FinishedRun(const CapturedProcess& process) : exit_code(process.outcome.code) {
  if (process.output.empty()) throw std::runtime_error("archgrid printed no run: " + process.errors);
  decode_into(process.output, *this);
}

Strings FinishedRun::states() const {
  Strings names;
  for (const auto& cell : cells) names.push_back(name_of(cell.state()));
  return names;
}

ProjectFixture::ProjectFixture() {
  driver.set_cards({"sm_90"}, "999.1");
  for (const auto& each : {project, work_root, notes}) fs::create_directory(each);
  environment["ARCHGRID_TOOLKIT_SEARCH"] = "named";
  environment["NOTES"] = notes;
  write_file(home / ".gitconfig",
             "[user]\nname = test\nemail = test@example.org\n[init]\ndefaultBranch = main\n"
             "[protocol \"file\"]\nallow = always\n");
}

Strings ProjectFixture::run_arguments(const std::string& matrix_text, const Strings& options) const {
  write_file(matrix_file, matrix_text);
  Strings arguments{"run", matrix_file, "--work-root", work_root, "--toolkit-path", real_toolkit().root};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return arguments;
}

CapturedProcess ProjectFixture::run_as_text(const std::string& matrix_text, const Strings& options) const {
  return archgrid(run_arguments(matrix_text, options));
}

FinishedRun ProjectFixture::run(const std::string& matrix_text, const Strings& options) const {
  auto arguments = run_arguments(matrix_text, options);
  arguments.emplace_back("--json");
  return FinishedRun(archgrid(arguments));
}

Cell ProjectFixture::run_cell(const std::string& matrix_text) const { return run(matrix_text).cells.at(0); }

std::string ProjectFixture::shell(const std::string& script) const {
  const auto process = capture_process({{"bash", "-ec", script}, project, environment, std::chrono::minutes(5)});
  if (!process.outcome.succeeded()) throw std::runtime_error(script + ": " + process.output + process.errors);
  return std::string(trim(process.output));
}

std::string ProjectFixture::commit_all() const {
  return shell("git init -q; git add -A; git commit -qm change; git rev-parse HEAD");
}

bool is_running(const fs::path& pid_file) { return kill(std::stoi(read_file(pid_file)), 0) == 0; }

}  // namespace archgrid::test

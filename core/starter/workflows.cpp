#include "core/starter/workflows.hpp"

#include <algorithm>

#include "core/base/format.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

/// Every scalar below a node, each on a line as "key: value". A list's items take its key.
std::string flattened_settings(const Node& node, const std::string& key = "") {
  if (node.kind == Node::Kind::scalar) return formatted("{}: {}\n", key, node.content);
  std::string text;
  for (const auto& child : node.children) text += flattened_settings(child, child.key.empty() ? key : child.key);
  return text;
}

/// `text` once for each value that `settings` has for its expressions. Empty if one of them is unknown.
Strings with_expressions_filled(const std::string& text, const std::string& settings) {
  constexpr std::size_t max_fillings = 8;
  const auto found = capture_rows(text, R"((?s)^(.*?)\$\{\{\s*(?:matrix|env)\.(?:[\w-]+\.)*([\w-]+)\s*\}\}(.*))");
  if (found.empty()) return {text};
  const auto endings = with_expressions_filled(found[0][2], settings);
  Strings filled;
  for (const auto& value : distinct_captures(settings, "(?m)^" + found[0][1] + R"(: ([^$\n]+)$)")) {
    for (const auto& ending : endings) {
      if (filled.size() < max_fillings) filled.push_back(found[0][0] + value + ending);
    }
  }
  return filled;
}

/// Splits a script at line ends, `&&` and `;`. `place` has the file and the first folder.
std::vector<WorkflowCommand> commands_in(const std::string& script, WorkflowCommand place) {
  const auto lines = with_replaced(with_replaced(script, R"(\s*\\\n\s*)", " "), R"(&&|;\s)", "\n");
  std::vector<WorkflowCommand> commands;
  for (const auto& line : split(lines, "\n")) {
    place.text = trim(line);
    if (const auto next = first_capture(place.text, R"re(^(?:cd|pushd)\s+["']?([^"']+))re"); !next.empty()) {
      place.folder = path_within(place.folder, next);
    } else if (!place.text.empty() && !place.text.starts_with('#')) {
      commands.push_back(place);
    }
  }
  return commands;
}

std::vector<WorkflowCommand> commands_of_job(const ProjectTree& tree, const std::string& file, const Node& job) {
  const auto& defaults = entry_or_nothing(entry_or_nothing(job, "defaults"), "run");
  std::vector<WorkflowCommand> commands;
  for (const auto& step : entry_or_nothing(job, "steps").children) {
    auto folder = entry_or_nothing(step, "working-directory").content;
    if (folder.empty()) folder = entry_or_nothing(defaults, "working-directory").content;
    const WorkflowCommand start{.file = file, .folder = path_within(".", folder)};
    for (const auto& command : commands_in(entry_or_nothing(step, "run").content, start)) {
      commands.push_back(command);
      const auto called = first_capture(command.text, R"(^(?:(?:source|\.|bash|sh)\s+)?([\w./-]+\.sh)\b)");
      const WorkflowCommand script{.file = path_within(command.folder, called), .folder = command.folder};
      for (const auto& inner : commands_in(tree.code(script.file), script)) commands.push_back(inner);
    }
  }
  return commands;
}

Strings images_of_job(const Node& job, const std::vector<WorkflowCommand>& commands, const std::string& settings) {
  const auto& container = entry_or_nothing(job, "container");
  Strings named{container.content, entry_or_nothing(container, "image").content};
  for (const auto& command : commands) {
    if (command.runs("(docker|podman) (run|pull)"))
      named.push_back(first_capture(command.text, R"(\s([a-z][\w.-]*/[\w./-]+:\w[\w.-]*)(?:\s|$))"));
  }
  Strings images;
  for (const auto& name : named) {
    for (const auto& image : with_expressions_filled(shortened(name, 300), settings)) {
      if (text_has(image, R"(^\w[\w./:@-]*$)")) append_distinct(images, image);
    }
  }
  return images;
}

WorkflowJob read_job(const ProjectTree& tree, const std::string& file, const Node& workflow, const Node& node) {
  const auto settings = flattened_settings(node) + flattened_settings(entry_or_nothing(workflow, "env"));
  WorkflowJob job{.file = file, .commands = commands_of_job(tree, file, node)};
  job.images = images_of_job(node, job.commands, settings);
  const auto without_refusals =
      with_replaced(settings, R"((?i)(cuda|gpu)\w*(=|: )(off|false|no|0)\b|without-cuda)", "");
  job.uses_cuda = text_has(without_refusals, R"((?i)cuda|nvcc|--gpus\b|runs-on: .*(gpu|nvidia))");
  job.toolkits = distinct_captures(
      settings, R"((?i)(?:cuda|nvcc|ctk)(?:[-_]?(?:toolkit|ver|version)|\.sh)*["':=@ -]*(1\d[.-]\d)(?:\D|$))");
  for (auto& toolkit : job.toolkits) std::ranges::replace(toolkit, '-', '.');
  for (const auto& row :
       capture_rows(settings, R"(\b(gcc|g\+\+|clang)(?:\+\+)?(?:-|(?:[-_]version)?: )([89]|[12]\d)\b)"))
    append_distinct(job.compilers, (row[0] == "clang" ? "clang-" : "gcc-") + row[1]);
  return job;
}

}  // namespace

bool WorkflowCommand::runs(const std::string& program) const {
  return text_has(text, R"(^(\w+=("[^"]*"|\S*)\s+)*(\S*python[\d.]* -m |\S*/)?()" + program + R"()(\s|$))");
}

std::string WorkflowCommand::cited() const {
  return formatted("{}  ({})", shortened(with_replaced(text, R"(\s+)", " "), 200), fs::path(file).filename().string());
}

std::vector<WorkflowJob> read_workflows(const ProjectTree& tree) {
  std::vector<WorkflowJob> jobs;
  for (const auto& file : tree.find(R"(^\.github/workflows/[^/]+\.ya?ml$)")) {
    const auto workflow = tree.document(file);
    if (!workflow) continue;
    for (const auto& job : entry_or_nothing(*workflow, "jobs").children) {
      if (text_has(flattened_settings(entry_or_nothing(job, "runs-on")), "(?i)windows|macos")) continue;
      jobs.push_back(read_job(tree, file, *workflow, job));
    }
  }
  std::ranges::stable_sort(jobs, {}, [](const WorkflowJob& job) {
    return std::pair(!job.uses_cuda, text_has(job.file, "(?i)nightly|weekly|extended|release|publish|wheel|bench"));
  });
  return jobs;
}

std::vector<WorkflowCommand> cuda_commands(const std::vector<WorkflowJob>& jobs, const std::string& program) {
  std::vector<WorkflowCommand> found;
  for (const auto& job : jobs) {
    for (const auto& command : job.commands) {
      if (!job.uses_cuda || !command.runs(program)) continue;
      const bool is_for_other_gpus = text_has(command.text, R"((?i)(\b|_)(hip|hipcc|rocm|sycl)(\b|_))");
      if (!is_for_other_gpus || text_has(command.text, "(?i)cuda")) found.push_back(command);
    }
  }
  return found;
}

Strings citations_of(const std::vector<WorkflowCommand>& commands) {
  Strings citations;
  for (const auto& command : commands) append_distinct(citations, command.cited());
  return citations;
}

}  // namespace archgrid

#include "cli/bundle_run.hpp"

#include <iostream>

#include "agent/carry/own_names.hpp"
#include "agent/folders/work_folder.hpp"
#include "agent/jobs/bundle_runner.hpp"
#include "cli/interruption.hpp"
#include "cli/output/run_text.hpp"
#include "cli/output/status_line.hpp"
#include "core/base/console.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "core/base/release.hpp"
#include "core/base/terminal_text.hpp"
#include "server/server.hpp"

namespace archgrid {
namespace {

constexpr auto own_name = "this machine";

void say(const std::string& text) { std::cerr << for_console(plain_text(text)); }

std::string label_of(const BundleChoice& choice, const Matrix& matrix) {
  const auto label = describe(combination_of(choice.cell.values), matrix.keys.names());
  return label.empty() ? matrix.name : label;
}

std::string preview_of(const Bundle& bundle, const Matrix& matrix, const std::vector<BundleChoice>& choices) {
  const auto& source = bundle.manifest().origin.source;
  auto text =
      formatted("This bundle says that it holds the tests of '{}', from {} ({} {:.12}).\nIts SHA-256 is {}.\n\n",
                matrix.name, source.repository, name_of(source.kind), source.digest, bundle.sha256());
  for (const auto& choice : choices) {
    const auto label = label_of(choice, matrix);
    if (choice.obstacle) {
      text += formatted("left out:  {}, as {}\n", label, describe(*choice.obstacle, own_name));
    } else {
      const auto& gpu = choice.tools.gpu;
      text += formatted("will run:  {}, on {}\n", label, gpu ? "a card of " + gpu->name() : "the CPU");
    }
  }
  text += "\nEach runs these commands, with programs from the bundle:\n";
  if (const auto& setup = matrix.recipe.setup) {
    for (const auto& line : split(setup->script, "\r\n")) text += formatted("    {}\n", line);
  }
  for (const auto& step : matrix.recipe.test) {
    for (const auto& [name, value] : step.env) text += formatted("    export {}={}\n", name, shell_word(value));
    const auto script = step.gtest.empty() ? step.script : step.gtest + " " + join(step.args, " ");
    for (const auto& line : split(script, "\r\n")) text += formatted("    {}\n", line);
  }
  return text + "\n";
}

void ask_for_consent(bool is_isolated) {
  std::cerr << (is_isolated ? "They run in a sandbox."
                            : "They run with all your rights; --isolation would put them in a sandbox.")
            << " Run them? [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  if (!contains(Strings{"y", "yes"}, lowercase(trim(answer))))
    throw InputError("nothing was run; answer 'y', or add --yes, if you trust whoever made the bundle");
}

/// Stores the report as a server would, which also judges it.
Run run_of(const BundleReport& report, const fs::path& data) {
  make_private_folder(data);
  return decode<Run>(ServerOrDataOptions{.data = data}.call("POST", "reports", encode(report)));
}

void print(Run run, bool as_json) {
  for (auto& cell : run.cells) cell.reproduce.clear();  // that takes the source
  std::cout << (as_json ? json_for_console(encode(run)) + "\n" : for_console(run_text(run, "", ""))) << std::flush;
}

void serve(const fs::path& data, const std::string& listen) {
  const Server server({.data = data, .listen = listen.empty() ? "127.0.0.1:0" : listen});
  std::cerr << formatted("Serving the results at {}/ until Ctrl-C.\n", server.url());
  wait_for_interruption();
}

ReportedCell run_choice(BundleRunner& runner, const BundleChoice& choice, const std::stop_token& stop) {
  const auto label = label_of(choice, runner.matrix());
  say(label + ": testing\n");
  auto cell = with_status_line("Testing " + label, [&](StatusLine& status) {
    const auto tell = [&](const std::string& waiting) {
      if (!waiting.empty()) status.say(for_console(plain_text(waiting + "\n")));
    };
    return runner.run(choice, {.tell = tell, .stop = stop, .agent_stop = stop, .drain = stop});
  });
  if (stop.stop_requested()) throw std::runtime_error("interrupted; no report was written");
  say(formatted("{}: {}\n", label, name_of(cell.outcome.state)));
  return cell;
}

}  // namespace

int run_bundle(const BundleRunOptions& options) {
  const auto& local = options.run;
  const Bundle bundle(local.matrix.file);
  if (!local.matrix.selection.arch.empty()) throw InputError("--arch: a bundle is built already");
  const auto report_file = fs::absolute(options.report.empty() ? "archgrid-report.json" : options.report);
  check_output_file("--report", report_file, local.matrix.file);
  log_only_warnings();
  auto settings = local.host.agent_settings();
  settings.name = own_name;
  settings.data = settings.work_root;
  remove_abandoned_work_folders(settings.work_root);
  BundleRunner runner(settings, bundle);
  const auto choices = runner.choose(local.matrix.selection);
  const bool has_fitting = std::ranges::any_of(choices, [](const BundleChoice& choice) { return !choice.obstacle; });
  say(preview_of(bundle, runner.matrix(), choices));
  if (has_fitting && !options.yes) ask_for_consent(settings.steps.isolation);

  const auto stop = interruption();
  const auto anonymiser = anonymiser_of_own_names();
  BundleReport report{.id = random_hex(16),
                      .release = std::string(release_version()),
                      .bundle_sha256 = bundle.sha256(),
                      .origin = bundle.manifest().origin};
  for (const auto& choice : choices) {
    if (!choice.obstacle) anonymiser.apply(report.cells.emplace_back(run_choice(runner, choice, stop)));
    if (!has_fitting)
      report.cells.push_back(
          {choice.cell.values, Outcome{CellState::unavailable, describe(*choice.obstacle, own_name)}});
  }
  if (has_fitting) write_file(report_file, fit_report(report));

  const WorkFolder scratch(settings.work_root, random_work_folder_name());
  const auto data = local.follow.data.empty() ? scratch.path() : fs::path(local.follow.data);
  const auto run = run_of(report, data);
  print(run, local.follow.json);
  say(has_fitting
          ? formatted(
                "The report is {}. It names neither you nor this machine; read it, and send it to the maintainers.\n",
                report_file.string())
          : "No cell fits this machine, so there is no report.\n");
  if (local.serve || !local.listen.empty()) serve(data, local.listen);
  return exit_code_of(run.verdict.value_or(Verdict::incomplete));
}

}  // namespace archgrid

#include "agent/steps/tool_probe.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "agent/inventory/compiler_search.hpp"
#include "core/base/embedded.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"

namespace archgrid {
namespace {

CapturedProcess capture_inside(const Strings& argv, const StepRunner& runner) {
  const Command probe{argv, runner.directory, runner.environment, std::chrono::minutes(10)};
  return capture_process(runner.surroundings.wrap(probe), runner.stop);
}

std::string output_of_probe(const Strings& argv, const StepRunner& runner) {
  const auto answer = capture_inside(argv, runner);
  if (answer.outcome.succeeded()) return runner.masker.mask(answer.output);
  throw std::runtime_error(formatted("bash, looking for the cell's tools, {}: {}", answer.outcome.describe(),
                                     shortened(trim(runner.masker.mask(answer.errors)), 300)));
}

}  // namespace

bool ToolsInside::has(const std::string& need) const {
  if (need == "cuquantum") return has("custatevec") && has("cutensornet") && has("cutensor");
  const auto start = formatted("lib{}.so", need == "npp" ? "nppc" : need);
  return std::ranges::any_of(
      files, [&](const std::string& file) { return file == need || lowercase(file).starts_with(start); });
}

ToolsInside probe_tools(const Strings& nvccs, const StepRunner& runner) {
  Strings argv{"bash", "-c", std::string(embedded_files().at("agent/steps/data/toolkit.bash")), "probe"};
  argv.insert(argv.end(), nvccs.begin(), nvccs.end());
  std::map<std::string, Strings> facts;
  for (const auto& line : split(output_of_probe(argv, runner), "\n")) {
    if (const auto space = line.find(' '); space != std::string::npos)
      facts[line.substr(0, space)].push_back(shortened(line.substr(space + 1), 1000));
  }
  const auto first = [&](const char* key) { return facts[key].empty() ? "" : facts[key].front(); };
  ToolsInside tools{.system = first("system"), .files = facts["file"]};
  if (is_version(first("glibc"))) tools.glibc = first("glibc");
  if (!is_version(first("version"))) return tools;
  tools.toolkit = Toolkit{.version = first("version"),
                          .nvcc = first("nvcc"),
                          .root = first("root"),
                          .capabilities = facts["target"],
                          .library_folders = facts["folder"],
                          .cupti = first("cupti")};
  return tools;
}

std::vector<Compiler> probe_compilers(const Strings& programs, const StepRunner& runner) {
  return read_compiler_probe(output_of_probe(compiler_probe(programs), runner));
}

bool reaches_driver(const StepRunner& runner) {
  constexpr auto script = R"sh(
      [[ $(LC_ALL=C LD_PRELOAD=libcuda.so.1 bash -c : 2>&1) != *"cannot be preloaded"* ]] &&
        { compgen -G '/dev/nvidia[0-9]*' || [[ -e /dev/dxg ]]; })sh";
  return capture_inside({"bash", "-c", script}, runner).outcome.succeeded();
}

std::string nvccs_refusal(const Toolkit& toolkit, const StepRunner& runner) {
  static const RE2 refusal(R"((unsupported (?:GNU|clang) version![^.\n]*))", RE2::Latin1);
  std::string line;
  RE2::PartialMatch(capture_inside({toolkit.nvcc, "-x", "cu", "-E", "/dev/null"}, runner).errors, refusal, &line);
  return shortened(line, 300);
}

}  // namespace archgrid

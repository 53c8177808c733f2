#include "agent/phases/lack_behind_failure.hpp"

#include <re2/re2.h>
#include <algorithm>

#include "agent/inventory/install_commands.hpp"
#include "agent/inventory/toolkit_layout.hpp"
#include "agent/steps/tool_probe.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/diagnosis/line_marks.hpp"
#include "core/verdict/expectations.hpp"

namespace archgrid {
namespace {

/// Only what the step itself, make or CMake could not start: a configure script tries many programs that it can spare.
std::string missing_program_in(const std::string& line) {
  static const RE2 not_found(
      R"((?:step\.sh: line \d+|^make(?:\[\d+\])?): ([\w+-]+): (?:[Cc]ommand not found|No such file))", RE2::Latin1);
  const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
  if (has(R"(build program corresponding to "Ninja")")) return "ninja";
  if (has(R"(build program corresponding to "Unix Makefiles")")) return "make";
  if (line.starts_with("gcc: No such file")) return "g++";  // nvcc's words
  if (has("Could NOT find GTest")) return "GoogleTest";
  static const RE2 no_module(R"(python[\d.]*: No module named '?(pytest|pip)\b)", RE2::Latin1);
  std::string program;
  if (!RE2::PartialMatch(line, not_found, &program)) RE2::PartialMatch(line, no_module, &program);
  return program;
}

std::optional<HostLack> lack_of_tool(const PhaseSteps& steps, const std::string& line) {
  static const RE2 newer_cmake(R"(CMake ([\d.]+) or higher is required)", RE2::Latin1);
  const auto host = steps.cell.tools.image ? "the image" : steps.host.settings.name;
  const auto program = missing_program_in(line);
  if (const auto command = install_command_of(program); !command.empty())
    return HostLack{formatted("{} lacks {}", host, program), command};
  if (std::string version; RE2::PartialMatch(line, newer_cmake, &version))
    return HostLack{formatted("{} lacks CMake {} or newer", host, version), command_for_newer_cmake()};
  const bool knows_cpp20 = steps.toolkit() != nullptr && compare_versions(steps.toolkit()->version, "12") >= 0;
  if (knows_cpp20 && line.find(R"(requires the language dialect "CUDA20")") != std::string::npos)
    return HostLack{formatted("{} lacks CMake 3.25.2 or newer, for C++20 in CUDA", host), command_for_newer_cmake()};
  const auto& target = steps.cell.tools.arch;
  if (target && target->variant != Arch::Variant::plain && trim(line) == "CMAKE_CUDA_ARCHITECTURES:")
    return HostLack{formatted("the CMake of {} is too old to know {}", host, target->name()),
                    command_for_newer_cmake()};
  return std::nullopt;
}

std::optional<HostLack> lack_of_part(const Toolkit& toolkit, const std::string& line) {
  static const RE2 missed("No such file|file not found|cannot find", RE2::Latin1);
  if (!RE2::PartialMatch(line, missed)) return std::nullopt;
  for (const auto& part : missing_parts_of(toolkit)) {
    if (RE2::PartialMatch(line, formatted(R"({}\b)", RE2::QuoteMeta(part.mention))))
      return lack_of_toolkit_parts(toolkit, {part.package});
  }
  return std::nullopt;
}

/// A runtime can start a container without the driver, and not say so.
std::optional<HostLack> lack_of_driver_in_image(const PhaseSteps& steps, const Outcome& failure) {
  const auto& image = steps.cell.tools.image;
  const bool had_cards = have_tests_failed(failure) && !steps.demand().gpus.is_none();
  if (!image || !had_cards || failure.gpu_work.witnessed || reaches_driver(steps.runner)) return std::nullopt;
  return HostLack{.reason = formatted("on {}, {} has not given the container the card and its driver",
                                      steps.host.settings.name, name_of(image->runtime)),
                  .advice = image->runtime == ContainerRuntime::apptainer
                                ? "Apptainer finds the driver through ldconfig, which must list libcuda.so.1."
                                : "Set up NVIDIA's Container Toolkit; for Podman, make its CDI file again.",
                  .cause = Cause::no_device};
}

std::optional<HostLack> lack_named_by_cause(const PhaseSteps& steps, const Outcome& failure) {
  if (failure.cause == Cause::host_compiler_unsupported && steps.toolkit() != nullptr && !steps.demand().compiler)
    return lack_of_older_gcc(steps.compiler, *steps.toolkit());
  // A cell that names a target has a build that ignores it.
  if (failure.cause == Cause::arch_not_set && !steps.demand().arch.named()) {
    return HostLack{.reason = "the build looks for a card, and archgrid shows none to builds",
                    .advice = failure.fix,
                    .cause = failure.cause,
                    .may_retry = false};
  }
  const auto shows_kill = [](const std::string& line) { return LineMarks(line).has(LineMark::killed); };
  if (failure.cause == Cause::compiler_crashed && std::ranges::any_of(failure.excerpt, shows_kill)) {
    return HostLack{
        .reason = formatted("on {}, the compiler was killed or ran out of memory", steps.host.settings.name),
        .advice = failure.fix,
        .cause = failure.cause};
  }
  if (failure.cause == Cause::no_device && steps.runner.surroundings.hides_mps()) {
    return HostLack{.reason = "the card is behind MPS, which only trusted code may reach from the sandbox",
                    .command = "sudo nvidia-smi --compute-mode=DEFAULT",
                    .cause = failure.cause};
  }
  return std::nullopt;
}

}  // namespace

bool is_cause_expected(const PhaseSteps& steps, const Outcome& failure) {
  return std::ranges::any_of(steps.cell.planned.expectations, [&](const Expectation& expectation) {
    return expectation.cause && allows_cause(expectation, failure.cause);
  });
}

std::optional<HostLack> lack_behind_failure(const PhaseSteps& steps, const Outcome& failure) {
  if (is_cause_expected(steps, failure)) return std::nullopt;
  if (steps.cell.lack_in_source) return steps.cell.lack_in_source;
  if (auto lack = lack_named_by_cause(steps, failure)) return lack;
  if (auto lack = lack_of_driver_in_image(steps, failure)) return lack;
  for (const auto& line : failure.excerpt) {
    if (auto lack = lack_of_tool(steps, line)) {
      if (steps.cell.tools.image)
        return HostLack{.reason = lack->reason, .advice = "Install it in the image.", .may_retry = false};
      return lack;
    }
    if (steps.toolkit() == nullptr || steps.own_toolkit) continue;
    if (auto lack = lack_of_part(*steps.toolkit(), line)) return lack;
  }
  return std::nullopt;
}

}  // namespace archgrid

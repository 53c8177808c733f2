#include "agent/phases/tool_check.hpp"

#include <set>

#include "agent/base/refused_work.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/cuda/driver_need.hpp"
#include "core/cuda/knowledge.hpp"
#include "core/placement/compiler_match.hpp"
#include "core/placement/host_match.hpp"

namespace archgrid {
namespace {

/// The subject of a sentence about what the steps find.
std::string place_of_tools(const PhaseSteps& steps) {
  const auto& demand = steps.demand();
  if (demand.image.empty())
    return formatted("{}{}", steps.host.settings.name, demand.has_setup ? ", after the setup," : "");
  return demand.has_setup ? "the image, after the setup," : "the image";
}

void check_own_toolkit(const PhaseSteps& steps, Phase phase, const Toolkit& toolkit) {
  const auto& demand = steps.demand();
  const auto& tools = steps.cell.tools;
  const bool is_same_anywhere = !demand.image.empty();
  const auto has = formatted("{} has CUDA {}", place_of_tools(steps), toolkit.version);
  if (!toolkit_matches(toolkit.version, demand.toolkit)) {
    const auto reason = formatted("{}, and the cell asks for {}", has, demand.toolkit);
    if (!is_same_anywhere && !tools.toolkit && !tools.shortage.empty())
      throw LackingHost({.reason = formatted("{}; {}", reason, tools.shortage), .lacks_tools = true});
    throw LackingHost({.reason = reason,
                       .advice = is_same_anywhere
                                     ? "Pair each image with its toolkit through 'include', or leave 'toolkit' out."
                                     : "Make the setup follow $MATRIX_TOOLKIT, or leave 'toolkit' out.",
                       .cause = Cause::wrong_toolkit,
                       .may_retry = !is_same_anywhere});
  }
  if (phase == Phase::test) return;
  // An nvcc before 11.1 lists no targets.
  if (tools.arch && !toolkit.capabilities.empty() && !has_target(toolkit, *tools.arch)) {
    const auto reason = formatted("{}, which cannot target {}", has, tools.arch->name());
    if (is_same_anywhere) throw UnsupportedCell(reason);
    throw LackingHost(
        {.reason = reason, .advice = describe_toolkits_for(*tools.arch), .cause = Cause::arch_unknown_to_toolkit});
  }
  const auto need = DriverNeed::of_machine_code(toolkit.version);
  if (tools.gpu && demand.tests_on_card() && need.rules_out(tools.driver)) {
    throw LackingHost(
        {.reason = formatted("{}, which needs {}", has, need.describe()),
         .advice = formatted("Upgrade the driver of {}, which is {}.", steps.host.settings.name, tools.driver.number),
         .cause = Cause::driver_too_old});
  }
}

void check_needs(const PhaseSteps& steps, const ToolsInside& inside) {
  const auto* hosts = steps.own_toolkit ? nullptr : steps.host_toolkit();
  for (const auto& need : steps.demand().needs) {
    const bool is_for_tests = need == "compute-sanitizer" && !steps.cell.tools.gpu;
    const bool is_declared = contains(steps.host.settings.labels, need) && steps.demand().image.empty();
    if (!is_part_of_cuda(need) || is_for_tests || is_declared || inside.has(need) ||
        (hosts != nullptr && contains(hosts->libraries, need)))
      continue;
    throw LackingHost({.reason = formatted("{} lacks '{}', which the cell needs", place_of_tools(steps), need),
                       .advice = steps.own_toolkit ? "Add it beside that toolkit." : steps.cell.tools.shortage,
                       .lacks_tools = true});
  }
}

}  // namespace

void check_toolkit(const PhaseSteps& steps, Phase phase, const ToolsInside& inside) {
  if (steps.own_toolkit) check_own_toolkit(steps, phase, *steps.own_toolkit);
  if (phase == Phase::test) return;
  if (steps.toolkit() == nullptr && steps.demand().names_toolkit()) {
    const auto& shortage = steps.cell.tools.shortage;
    const auto install = "archgrid toolkit install " + toolkit_to_install(steps.demand(), steps.cell.tools.arch);
    const auto why = shortage.empty() ? "a toolkit in /usr cannot be lent; get another with: " + install : shortage;
    throw LackingHost({.reason = formatted("{} has no nvcc, and {}", place_of_tools(steps), why), .lacks_tools = true});
  }
  check_needs(steps, inside);
}

void check_compilers(const PhaseSteps& steps, const std::vector<Compiler>& in_use) {
  const auto& choice = steps.demand().compiler.value();
  if (in_use.empty()) throw LackingHost(lack_of_compiler(steps, {}));
  for (const auto& compiler : in_use) {
    if (choice.is_met_by(compiler)) continue;
    throw LackingHost({.reason = formatted("{} builds with {}, and the cell asks for {}", place_of_tools(steps),
                                           describe(compiler), choice.name()),
                       .advice = "Make the setup follow $MATRIX_COMPILER, or leave 'compiler' out.",
                       .cause = Cause::wrong_compiler});
  }
}

HostLack lack_of_compiler(const PhaseSteps& steps, const std::vector<Compiler>& found) {
  const auto& choice = steps.demand().compiler.value();
  std::set<std::string> others;
  for (const auto& compiler : found) others.insert(describe(Compiler{compiler.family, compiler.version}));
  const bool is_in_image = !steps.demand().image.empty();
  const auto toolkit = steps.toolkit() == nullptr ? "" : steps.toolkit()->version;
  const auto fix = is_in_image
                       ? "install it there, or exclude the cell"
                       : "get it with: archgrid compiler install " + compiler_to_install(choice, toolkit).name();
  const auto only = others.empty() ? "" : ", only " + join({others.begin(), others.end()}, " and ");
  return {.reason = formatted("{} has no {}{}; {}", place_of_tools(steps), choice.name(), only, fix),
          .may_retry = !is_in_image,
          .lacks_tools = true};
}

}  // namespace archgrid

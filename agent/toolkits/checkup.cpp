#include "agent/toolkits/checkup.hpp"

#include "agent/inventory/install_commands.hpp"
#include "agent/inventory/toolkit_layout.hpp"
#include "agent/toolkits/toolkit_request.hpp"
#include "agent/witness/cupti_choice.hpp"
#include "core/base/format.hpp"
#include "core/base/json.hpp"
#include "core/base/version.hpp"
#include "core/cuda/knowledge.hpp"
#include "process/git.hpp"

namespace archgrid {
namespace {

using Findings = std::vector<Finding>;

/// Builds work without it, so it is never `missing` or `broken`.
void check_ccache(const HostTool& ccache, Findings& findings) {
  if (is_usable_ccache(ccache)) return;
  findings.push_back({FindingKind::warning, "without ccache 4.7 or newer, cells share no objects and build slower",
                      ccache.path.empty() ? ccache.install_command : ""});
}

void check_age(const HostTool& tool, Findings& findings) {
  const auto is_before = [&](const char* name, std::string_view version) {
    return tool.name == name && !tool.version.empty() && compare_versions(tool.version, version) < 0;
  };
  if (is_before("git", oldest_git)) {
    findings.push_back({FindingKind::broken,
                        formatted("git {} is too old; archgrid needs {} or newer", tool.version, oldest_git),
                        tool.install_command});
  }
  if (is_before("cmake", "3.25")) {
    findings.push_back({FindingKind::missing, "CMake 3.25 or newer, for builtin:kernels", command_for_newer_cmake()});
  }
}

/// CMake refuses a family target such as 120f before 3.31.8, and in 4.0 before 4.0.2.
void check_family_targets(const HostTool& cmake, const std::vector<Toolkit>& toolkits, Findings& findings) {
  const auto is_before = [&](const char* version) { return compare_versions(cmake.version, version) < 0; };
  const bool refuses_them = is_before("3.31.8") || (!is_before("4") && is_before("4.0.2"));
  const bool has_them = std::ranges::any_of(toolkits, [](const Toolkit& toolkit) {
    return toolkit_has_variant(toolkit.version, Arch{120, Arch::Variant::family});
  });
  if (cmake.version.empty() || !refuses_them || !has_them) return;
  findings.push_back({FindingKind::warning,
                      formatted("CMake {} cannot build for family targets such as sm_120f", cmake.version),
                      command_for_newer_cmake()});
}

void check_tool(const HostTool& tool, Findings& findings) {
  if (tool.name == "ccache") return check_ccache(tool, findings);
  if (tool.path.empty()) findings.push_back({FindingKind::missing, tool.name, tool.install_command});
  if (!tool.problem.empty()) findings.push_back({FindingKind::broken, tool.problem});
  check_age(tool, findings);
}

void check_bundled_suite(const std::vector<Toolkit>& toolkits, Findings& findings) {
  for (const char* version : {"12.8", "13"}) {
    auto request = ToolkitRequest::for_version(version);
    const auto install = formatted("archgrid toolkit install {}", version);
    if (request.first_match(toolkits) == nullptr) {
      findings.push_back(
          {FindingKind::missing, formatted("CUDA {} with the math libraries, for builtin:kernels", version), install});
      continue;
    }
    request.libraries.emplace_back("cuquantum");
    if (request.first_match(toolkits) == nullptr) {
      findings.push_back({FindingKind::missing, formatted("cuQuantum for CUDA {}, for builtin:kernels", version),
                          install + " --with cuquantum --if-missing"});
    }
  }
}

void check_driver(const DriverVersion& driver, const Toolkit& toolkit, Findings& findings) {
  const auto for_code = DriverNeed::of_machine_code(toolkit.version);
  const auto for_ptx = DriverNeed::of_ptx_from(toolkit.version);
  std::string message;
  if (for_code.rules_out(driver)) {
    message = formatted("driver {} is too old to run code from CUDA {}, which needs {}", driver.number, toolkit.version,
                        for_code.describe());
  } else if (for_ptx.rules_out(driver)) {
    message = formatted("driver {} runs machine code from CUDA {} but not its PTX, which needs {}", driver.number,
                        toolkit.version, for_ptx.describe());
  } else if (for_ptx.met_by(driver) == IsMet::unknown) {
    message =
        formatted("archgrid cannot tell whether driver {} is new enough for CUDA {}", driver.number, toolkit.version);
  }
  if (!message.empty()) findings.push_back({FindingKind::warning, message});
}

void check_parts(const Toolkit& toolkit, Findings& findings) {
  Strings packages;
  for (const auto& part : missing_parts_of(toolkit)) packages.push_back(part.package);
  if (packages.empty()) return;
  const auto lack = lack_of_toolkit_parts(toolkit, packages);
  findings.push_back({FindingKind::warning,
                      std::string(trim(formatted("{}, which some projects need. {}", lack.reason, lack.advice))),
                      lack.command});
}

void check_witness(const DriverInfo& driver, const std::vector<Toolkit>& toolkits, Findings& findings) {
  for (const auto& card : driver.cards) {
    if (!choose_cupti(nullptr, {}, toolkits, card, driver.versions()).empty()) continue;
    const bool runs_13 = !DriverNeed::of_machine_code("13").rules_out(driver.versions());
    const bool knows_13 = !why_toolkit_cannot_target("13.0", card.capability.value());
    findings.push_back({FindingKind::warning,
                        formatted("no toolkit has a CUPTI for {}, so most cells will pass as not witnessed", card.name),
                        formatted("archgrid toolkit install {} --if-missing", runs_13 && knows_13 ? "13" : "12.8")});
    return;
  }
}

void check_gcc(const HostTool& gcc, const Toolkit& toolkit, Findings& findings) {
  if (const auto lack = lack_of_older_gcc({CompilerFamily::gcc, gcc.version}, toolkit))
    findings.push_back({FindingKind::warning, lack->reason, lack->command});
}

}  // namespace

ARCHGRID_JSON(Finding, kind, message, fix)

std::vector<Finding> check_host(const DriverInfo& driver, const std::vector<Toolkit>& toolkits,
                                const std::vector<HostTool>& tools) {
  Findings findings;
  if (!driver.problem.empty()) findings.push_back({FindingKind::broken, driver.problem});
  for (const auto& tool : tools) check_tool(tool, findings);
  check_bundled_suite(toolkits, findings);
  check_witness(driver, toolkits, findings);
  if (const auto cmake = std::ranges::find(tools, "cmake", &HostTool::name); cmake != tools.end())
    check_family_targets(*cmake, toolkits, findings);
  const auto gcc = std::ranges::find(tools, "gcc", &HostTool::name);
  Strings checked_versions;
  for (const auto& toolkit : toolkits) {
    if (contains(checked_versions, toolkit.version)) continue;
    checked_versions.push_back(toolkit.version);
    check_driver(driver.versions(), toolkit, findings);
    check_parts(toolkit, findings);
    if (gcc != tools.end()) check_gcc(*gcc, toolkit, findings);
  }
  std::ranges::stable_sort(findings, {}, &Finding::kind);
  return findings;
}

}  // namespace archgrid

#include <iostream>
#include <memory>

#include "agent/inventory/compiler_search.hpp"
#include "agent/inventory/driver_probe.hpp"
#include "agent/inventory/platform.hpp"
#include "agent/inventory/toolkit_search.hpp"
#include "agent/toolkits/agent_checkup.hpp"
#include "agent/toolkits/card_checkup.hpp"
#include "agent/toolkits/toolkit_listing.hpp"
#include "cli/agent_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/status_line.hpp"
#include "core/base/format.hpp"
#include "core/base/json.hpp"

namespace archgrid {
namespace {

struct DoctorOptions {
  AgentOptions agent;
  bool json = false;
};

void print_driver(const DriverInfo& driver) {
  const char* without_version = driver.problem.empty() ? "no NVIDIA driver" : "does not answer";
  std::cout << formatted("Driver\n  {}{}\nCards\n", driver.version.empty() ? without_version : driver.version,
                         driver.cuda_version.empty() ? "" : ", for CUDA up to " + driver.cuda_version);
  if (driver.cards.empty()) std::cout << "  none: this host can build CUDA code but not run it\n";
  for (const auto& card : driver.cards) {
    const auto memory = card.memory_mib > 0 ? formatted("{} MiB, ", card.memory_mib) : "";
    std::cout << formatted("  {:<10} {} ({}{})\n", name_of(card.capability), card.name, memory, card.uuid);
  }
}

void print_tools(const std::vector<HostTool>& tools) {
  std::cout << "Tools\n";
  for (const auto& tool : tools) {
    const auto place = tool.version.empty() ? tool.path : formatted("{} ({})", tool.path, tool.version);
    std::cout << formatted("  {:<10} {}\n", tool.name, place.empty() ? "not found" : place);
  }
}

void print_findings(const std::vector<Finding>& findings) {
  std::cout << (findings.empty() ? "\nThis host has all that builtin:kernels needs to build.\n" : "\n");
  for (const auto& finding : findings) {
    std::cout << formatted("{}: {}\n", name_of(finding.kind), finding.message);
    if (!finding.fix.empty()) std::cout << formatted("  run: {}\n", finding.fix);
  }
}

int doctor(const DoctorOptions& options) {
  const auto settings = options.agent.settings();
  const auto toolkits = ToolkitFinder(settings.toolkit_paths).find();
  const auto reading = read_driver();
  const auto& driver = reading.info;
  const auto tools = find_host_tools();
  const auto compilers = CompilerFinder().find();
  const auto checkup = check_agent(settings);
  auto findings = check_host(driver, toolkits, tools);
  const auto of_cards =
      with_status_line("Checking the cards", [&](StatusLine&) { return check_cards(settings, reading, toolkits); });
  std::ranges::copy(of_cards, std::back_inserter(findings));
  std::ranges::copy(checkup.findings, std::back_inserter(findings));
  std::ranges::stable_sort(findings, {}, &Finding::kind);
  if (options.json) {
    const Json report{{"driver", driver},       {"toolkits", toolkits}, {"tools", tools},
                      {"agent", checkup.facts}, {"findings", findings}, {"platform", own_platform()},
                      {"compilers", compilers}};
    std::cout << dump_json(report, 2) << '\n';
  } else {
    std::cout << formatted("Platform\n  {}\n", describe(own_platform()));
    print_driver(driver);
    std::cout << "Toolkits\n" << toolkit_listing(toolkits, "  ");
    std::cout << "Compilers\n";
    for (const auto& compiler : compilers) std::cout << formatted("  {}\n", describe(compiler));
    print_tools(tools);
    std::cout << "Agent\n";
    for (const auto& [topic, fact] : checkup.facts) std::cout << formatted("  {:<10} {}\n", topic, fact);
    print_findings(findings);
  }
  return std::ranges::count(findings, FindingKind::broken, &Finding::kind) > 0 ? 3 : 0;
}

}  // namespace

void add_doctor_command(const CommandLine& root) {
  const auto options = std::make_shared<DoctorOptions>();
  const auto command = root.subcommand("doctor", "Show what this host has, what it lacks, and how to get it");
  options->agent.add_to(command);
  command.flag("--json", options->json, "Print the report as JSON");
  command.on_run([options] { return doctor(*options); });
}

}  // namespace archgrid

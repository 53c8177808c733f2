#include "agent/inventory/host_tools.hpp"

#include <re2/re2.h>

#include <mutex>

#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/install_commands.hpp"
#include "core/base/format.hpp"
#include "core/base/json.hpp"
#include "core/base/version.hpp"
#include "process/process.hpp"

namespace archgrid {
namespace {

std::string version_in(const std::string& output) {
  // GCC puts its packager's version first, in brackets.
  static const RE2 pattern(R"(^(?:[^\n(]*\([^\n)]*\) |[^\n]*version )?(\d+(?:\.\d+)+))");
  std::string version;
  RE2::PartialMatch(output, pattern, &version);
  return version;
}

HostTool find_tool(const std::string& program) {
  HostTool tool{.name = program,
                .path = find_program(program, environment_value("PATH")),
                .install_command = install_command_of(program)};
  if (tool.path.empty()) return tool;
  const auto answer = capture_process({.argv = {tool.path, "--version"}});
  if (!answer.outcome.succeeded()) tool.problem = formatted("'{} --version' {}", tool.path, answer.outcome.describe());
  tool.version = version_in(answer.output);
  return tool;
}

const char* name_of_compiler(const std::string& macros) {
  const auto defines = [&](const char* name) { return macros.find(name) != std::string::npos; };
  return defines("__GNUC__") && !defines("__clang__") && !defines("__NVCOMPILER") ? "gcc" : "host compiler";
}

/// Asks the compiler, which knows the include path.
HostTool find_googletest(const HostTool& compiler) {
  HostTool tool{.name = "GoogleTest", .install_command = install_command_of("GoogleTest")};
  if (compiler.path.empty()) return tool;
  const auto headers =
      capture_process({.argv = {compiler.path, "-M", "-x", "c++", "-include", "gtest/gtest.h", "/dev/null"}});
  static const RE2 header(R"((\S*/gtest/gtest\.h))");
  RE2::PartialMatch(headers.output, header, &tool.path);
  return tool;
}

}  // namespace

ARCHGRID_JSON(HostTool, name, path, version, problem, install_command)

std::string host_compiler_program() {
  const fs::path chosen = environment_value("NVCC_CCBIN");
  if (chosen.empty()) return "g++";
  return is_present(chosen / "g++") ? chosen / "g++" : chosen;
}

HostTool find_host_compiler() {
  auto compiler = find_tool(host_compiler_program());
  compiler.install_command = install_command_of("g++");
  const Command macros{.argv = {compiler.path, "-dM", "-E", "-x", "c++", "/dev/null"}};
  compiler.name = name_of_compiler(compiler.path.empty() ? "" : capture_process(macros).output);
  return compiler;
}

HostTool find_ccache() { return find_tool("ccache"); }

bool is_usable_ccache(const HostTool& ccache) {
  return !ccache.version.empty() && compare_versions(ccache.version, "4.7") >= 0;
}

std::vector<HostTool> find_host_tools() {
  const auto compiler = find_host_compiler();
  return {find_tool("git"), find_tool("bash"),         find_tool("cmake"), find_tool("ninja"),
          compiler,         find_googletest(compiler), find_ccache()};
}

}  // namespace archgrid

#include "agent/steps/tool_environment.hpp"

#include <re2/re2.h>

#include "agent/inventory/toolkit_layout.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/model/values.hpp"

namespace archgrid {
namespace {

const RE2& ccbin_flag() {
  static const RE2 flag(R"((?:^|\s)--?(?:ccbin|compiler-bindir)[=\s]+(\S+))", RE2::Latin1);
  return flag;
}

Environment variables_of(const Toolkit& toolkit) {
  Environment variables{{"CUDACXX", toolkit.nvcc},
                        {"CUDA_HOME", toolkit.root},
                        {"CUDA_PATH", toolkit.root},
                        {"CUDAToolkit_ROOT", toolkit.root},
                        {"CUQUANTUM_ROOT", toolkit.cuquantum_root},
                        {"CUTENSOR_ROOT", toolkit.cutensor_root}};
  std::erase_if(variables, [](const auto& variable) { return variable.second.empty(); });
  return variables;
}

void set_variables(Environment& environment, const Environment& variables, const VariableNames& kept) {
  for (const auto& [name, value] : variables) {
    if (!kept.contains(name)) environment[name] = value;
  }
}

void shorten_path(Environment& environment, const std::string& name, const Strings& unwanted) {
  auto folders = split(value_of(environment, name), ":");
  std::erase_if(folders, [&](const std::string& folder) { return contains(unwanted, folder); });
  if (environment.contains(name)) environment[name] = join(folders, ":");
}

void write_compiler_links(const Compiler& compiler, const fs::path& folder) {
  fs::remove_all(folder);  // a build may have left a link there
  fs::create_directory(folder);
  const bool is_clang = compiler.family == CompilerFamily::clang;
  const Environment programs{{"cc", compiler.c_path()},
                             {"c++", compiler.path},
                             {is_clang ? "clang" : "gcc", compiler.c_path()},
                             {is_clang ? "clang++" : "g++", compiler.path}};
  // Scripts, as some drivers look for their parts beside the name that started them.
  for (const auto& [name, program] : programs) {
    write_private_file(folder / name, formatted("#!/bin/sh\nexec {} \"$@\"\n", shell_word(program)));
    fs::permissions(folder / name, fs::perms::owner_all);
  }
}

}  // namespace

void extend_path(Environment& environment, const std::string& name, Strings first, const Strings& last) {
  if (first.empty() && last.empty()) return;
  if (!environment[name].empty()) first.push_back(environment[name]);
  first.insert(first.end(), last.begin(), last.end());
  environment[name] = join(first, ":");
}

void add_toolkit(Environment& environment, const Toolkit& toolkit, const VariableNames& kept) {
  set_variables(environment, variables_of(toolkit), kept);
  // An image's or a setup's own python3 must stay ahead of the system's.
  const auto folder = fs::path(toolkit.nvcc).parent_path();
  const bool is_cells_own = toolkit.origin == "image" || toolkit.origin == "setup";
  if (!is_cells_own || folder != "/usr/bin") extend_path(environment, "PATH", {folder});
  extend_path(environment, "LIBRARY_PATH", toolkit.library_folders, stub_folders_of(toolkit));
  extend_path(environment, "LD_LIBRARY_PATH", toolkit.library_folders);
}

void remove_toolkit(Environment& environment, const Toolkit& toolkit, const VariableNames& kept) {
  for (const auto& variable : variables_of(toolkit)) {
    if (!kept.contains(variable.first)) environment.erase(variable.first);
  }
  if (toolkit.root != "/usr") shorten_path(environment, "PATH", {fs::path(toolkit.nvcc).parent_path()});
  shorten_path(environment, "LIBRARY_PATH", stub_folders_of(toolkit));
  for (const auto* name : {"LIBRARY_PATH", "LD_LIBRARY_PATH"}) shorten_path(environment, name, toolkit.library_folders);
}

void add_compiler(Environment& environment, const Compiler& compiler, const fs::path& links,
                  const VariableNames& kept) {
  const auto& path = compiler.path;
  set_variables(environment, {{"CC", compiler.c_path()}, {"CXX", path}, {"CUDAHOSTCXX", path}, {"NVCC_CCBIN", path}},
                kept);
  for (const auto* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    if (environment.contains(name) && !kept.contains(name)) RE2::GlobalReplace(&environment[name], ccbin_flag(), "");
  }
  write_compiler_links(compiler, links);
  extend_path(environment, "PATH", {links});
}

Strings compilers_named_by(const Environment& environment, const VariableNames& names) {
  Strings programs;
  for (const std::string name : {"NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS", "NVCC_CCBIN", "CUDAHOSTCXX", "CXX"}) {
    auto program = names.contains(name) ? value_of(environment, name) : "";
    if (name.ends_with("_FLAGS") && !RE2::PartialMatch(std::string(program), ccbin_flag(), &program)) continue;
    if (!program.empty()) programs.push_back(program);
  }
  return programs;
}

std::string nvccs_compiler(const Environment& environment) {
  const auto named = compilers_named_by(environment, {"NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS", "NVCC_CCBIN"});
  return named.empty() ? "g++" : named.front();
}

void pass_on_host_compiler(Environment& environment, const Toolkit& toolkit) {
  const auto compiler = value_of(environment, "NVCC_CCBIN");
  if (compiler.empty() || compare_versions(toolkit.version, "12.6") >= 0) return;
  auto& flags = environment["NVCC_PREPEND_FLAGS"];
  flags = trim(formatted("-ccbin={} {}", compiler, flags));
}

}  // namespace archgrid

#pragma once

#include <string>

#include "agent/steps/setup_step.hpp"
#include "core/cuda/compiler.hpp"
#include "core/model/inventory.hpp"
#include "process/process.hpp"

// The variables that point a build at a toolkit and a host compiler. Those in `kept` are a setup's, and stay.
namespace archgrid {

void add_toolkit(Environment& environment, const Toolkit& toolkit, const VariableNames& kept = {});

/// Takes its folders off the search paths, and drops its variables.
void remove_toolkit(Environment& environment, const Toolkit& toolkit, const VariableNames& kept);

/// Sets it for nvcc, CMake and Make. `links` is made anew, and gives it the plain names that Makefiles call.
void add_compiler(Environment& environment, const Compiler& compiler, const fs::path& links, const VariableNames& kept);

/// The programs that these variables name as a C++ compiler, in the order in which nvcc and CMake heed them.
Strings compilers_named_by(const Environment& environment, const VariableNames& names);

/// The program that a bare nvcc calls.
std::string nvccs_compiler(const Environment& environment);

/// nvcc reads NVCC_CCBIN only since 12.6, so an older one gets it as a flag.
void pass_on_host_compiler(Environment& environment, const Toolkit& toolkit);

/// `first` comes before what the search path has, and `last` after it.
void extend_path(Environment& environment, const std::string& name, Strings first, const Strings& last = {});

}  // namespace archgrid

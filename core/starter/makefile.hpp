#pragma once

#include <string>

#include "core/starter/project_guess.hpp"
#include "core/starter/project_tree.hpp"

namespace archgrid {

/// A Makefile or its template, followed by the project's files that it includes. Comment lines are dropped, and
/// continued lines joined.
std::string read_makefile(const ProjectTree& tree, const std::string& file);

/// The variables that give a Makefile the cell's target and toolkit. If none takes the target, nvcc gets it directly.
BuildArguments make_target_arguments(const std::string& code);

/// Adds the variable that turns CUDA on, if the Makefile has one.
void add_make_cuda_switch(const std::string& code, BuildArguments& arguments);

/// For ProjectGuess::cuda_sources_first. `make` is the build's command.
std::string make_cuda_sources_first(const Strings& make);

}  // namespace archgrid

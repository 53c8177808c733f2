#pragma once

#include <map>
#include <set>

#include "agent/steps/step_runner.hpp"

namespace archgrid {

/// What the loader makes of some programs and shared libraries.
struct Linkage {
  std::map<std::string, std::string> libraries;  // the path of each, by the name under which it is needed
  std::set<std::string> unresolved;              // such as "libcublas.so.13", or "GLIBC_2.38 in libc.so.6"
};

/// In the steps' own environment and surroundings. The files are named from their folder.
Linkage read_linkage(const Strings& files, const StepRunner& runner);

/// Whether NVIDIA lets programs bring this library along. Never true of the driver's.
bool is_redistributable(const std::string& name);

/// The paths of NVIDIA's, sorted. They are the real ones, except in an image, whose links the agent cannot follow.
Strings cuda_libraries_of(const Linkage& linkage, const Surroundings& surroundings);

bool is_linked_file(const fs::path& file);

/// The newest version of glibc whose symbols one of these files names; empty if none does.
std::string glibc_needed_by(const Strings& files, const StepRunner& runner);

}  // namespace archgrid

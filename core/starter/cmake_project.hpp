#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/starter/project_survey.hpp"

namespace archgrid {

/// An option or a cache variable.
struct CMakeSetting {
  std::string name;
  std::string value;    // its default, as written
  std::string details;  // its help and its allowed values
  bool is_boolean = true;
};

struct CMakeProject {
  std::string folder;
  std::string code;  // of all its CMake files, without comments
  std::vector<CMakeSetting> settings;
  std::size_t cuda_source_count = 0;
  bool uses_cuda = false;
  Strings other_folders;  // that hold a project of their own with CUDA

  /// Null if the project does not declare it.
  const CMakeSetting* setting(const std::string& name) const;

  bool has_ctest() const;

  /// Whether the libraries land among the sources, where a Python package finds them without being installed.
  bool builds_in_place() const;
};

/// The project at the top, or else the one in a subfolder that has the most CUDA code.
std::optional<CMakeProject> find_cmake_project(const ProjectSurvey& project);

}  // namespace archgrid

#pragma once

#include <cstdint>

#include "core/starter/cmake_project.hpp"
#include "core/starter/project_guess.hpp"
#include "core/starter/project_survey.hpp"

namespace archgrid {

GuessedTests ctest_tests(const ProjectSurvey& project, const CMakeProject& cmake);

/// Where the tests import the project from.
enum class PythonPackage : std::uint8_t { in_the_source, in_the_venv };

/// Has no commands if the project has no files for pytest.
GuessedTests pytest_tests(const ProjectSurvey& project, PythonPackage package);

/// The rules of a Makefile that run tests, the likeliest first.
Strings make_test_targets(const std::string& makefile_code);

/// `make` is the whole command but for its target. Has no commands if there are no targets.
GuessedTests make_tests(const BuildArguments& make, const Strings& targets);

/// For a project whose tests were not found: the scripts and workflow commands that may be tests.
Strings test_candidates(const ProjectSurvey& project);

}  // namespace archgrid

#pragma once

#include "core/matrix/matrix.hpp"
#include "core/starter/build_choice.hpp"
#include "core/starter/starter_matrix.hpp"
#include "core/starter/trial.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {

/// What `init` would write for the files of a temporary project.
class StarterFixture : public ::testing::Test {
 protected:
  void add(const fs::path& file, std::string_view content = "") const { write_file(folder.path() / file, content); }

  /// A workflow of one job, whose keys are given without indentation.
  void add_job(const std::string& name, const std::string& keys) const {
    add(".github/workflows/" + name, "jobs:\n  job:\n    " + join(split(keys, "\n"), "\n    ") + "\n");
  }

  Starter starter() const {
    ProjectSurvey project(folder.path());
    project.configure_help = configure_help;
    return Starter{.name = "solver",
                   .archs = {"sm_89"},
                   .toolkits = {"13.0"},
                   .guess = guess_project(project),
                   .advice = advise_surroundings(project)};
  }

  std::string file() const { return starter_matrix(starter()); }
  Recipe recipe() const { return parse_matrix(file(), "archgrid.yml").recipe; }
  std::string build() const { return recipe().build.at(0).script; }
  std::string test() const { return recipe().test.at(0).script; }

  TemporaryFolder folder;
  std::string configure_help;
};

}  // namespace archgrid::test

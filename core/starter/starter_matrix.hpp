#pragma once

#include <string>

#include "core/starter/project_guess.hpp"
#include "core/starter/surroundings_advice.hpp"

namespace archgrid {

/// All that goes into a project's first matrix file.
struct Starter {
  std::string name;
  Strings archs;     // not empty; the first of these and of the toolkits make the subset `quick`
  Strings toolkits;  // not empty
  bool is_repository_root = true;
  ProjectGuess guess;
  SurroundingsAdvice advice;
};

/// A valid `name`, from the name of a folder.
std::string project_name_for(const fs::path& folder);

/// A commented matrix file.
std::string starter_matrix(const Starter& starter);

/// The file's guesses and notes, for a terminal.
std::string starter_remarks(const Starter& starter);

/// A key whose value is a script.
std::string script_entry(const std::string& key, const Strings& commands);

}  // namespace archgrid

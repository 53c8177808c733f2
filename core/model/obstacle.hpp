#pragma once

#include <cstdint>
#include <string>

namespace archgrid {

/// Why a host cannot serve a cell. Each kind names the fields that it fills, besides `fix`.
struct Obstacle {
  enum class Kind : std::uint8_t {
    // Its owner does not allow the work.
    out_of_scope,
    fork,
    repository,
    carried_build,
    image,  // subject
    // It lacks something.
    suite_edition,         // subject
    other_cpu,             // wanted, found
    other_driver,          // wanted, found
    old_driver,            // subject: the toolkit; found
    no_toolkit,            // wanted, which may be empty
    no_old_toolkit,        // wanted: one that archgrid cannot install
    toolkit_for_target,    // subject: the target; found
    nvcc_for_target,       // the same, where the cell names that very release
    release_for_target,    // subject: the target; wanted: the release that cannot have it
    library,               // subject; found: the toolkit
    foreign_library,       // the same, for one that archgrid cannot install
    label,                 // subject
    no_compiler,           // wanted
    compiler_for_toolkit,  // detail: why its nvcc refuses it
    no_container_runtime,
    old_release,         // subject: the key that it does not know
    too_few_cards,       // subject: the capability; wanted, found
    no_card,             // subject: a capability, or else found: the target; wanted; detail: the driver's problem
    no_card_for_native,  // no host has one
    work_root_to_build,  // wanted
    work_root_to_test,   // wanted
    // It finds that only when another host's build has arrived.
    shared_library,  // subject
    old_glibc,       // subject: the symbols' versions; found
    program,         // subject
    told_by_agent,   // detail: one of those, in its agent's words
    // It may pass.
    host_not_active,  // found: its state
    host_offline,
    host_problem,     // detail
    card_away,        // subject; found: its state; detail
    card_unreadable,  // detail
  };

  Kind kind;
  std::string subject;
  std::string wanted;
  std::string found;
  std::string detail;
  std::string fix;  // an option or a command
};

/// A whole sentence, such as "box has driver 570.26, not 580".
std::string describe(const Obstacle& obstacle, const std::string& host);

/// Protocol 1 carries an obstacle only as the sentence of `describe`. This gives the `detail` that stands for it.
std::string detail_of_told_obstacle(const std::string& sentence, const std::string& host);

}  // namespace archgrid

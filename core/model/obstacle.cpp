#include "core/model/obstacle.hpp"

#include "core/base/format.hpp"
#include "core/base/strings.hpp"
#include "core/cuda/arch.hpp"
#include "core/cuda/driver_need.hpp"
#include "core/cuda/knowledge.hpp"

namespace archgrid {
namespace {

/// Nothing for an empty text.
std::string after(const char* start, const std::string& text) { return text.empty() ? "" : start + text; }

std::string count_of_cards(const std::string& number) { return counted(parse_integer(number).value(), "card"); }

}  // namespace

std::string describe(const Obstacle& obstacle, const std::string& host) {
  using enum Obstacle::Kind;
  const auto& [kind, subject, wanted, found, detail, fix] = obstacle;
  const auto it = [&](const std::string& predicate) { return formatted("{} {}", host, predicate); };
  switch (kind) {
    case out_of_scope: return it("has a token whose scope leaves out this project");
    case fork: return it("does not run code from forks; its owner can add " + fix);
    case repository: return it("does not allow this repository; its owner can add " + fix);
    case carried_build: return it("does not test what others have built; its owner can add " + fix);
    case image: return it(formatted("does not allow the image {}; its owner can add {}", subject, fix));
    case no_compiler: return it(formatted("has no {}; get it with: {}", wanted, fix));
    case compiler_for_toolkit:
      return it(formatted("has no toolkit that takes its compiler: {}; {}", detail,
                          fix.empty() ? "exclude the cell" : "get another with: " + fix));
    case no_container_runtime: return it("has no Podman, Docker or Apptainer to run the image; install one there");
    case old_release: return it(formatted("has an archgrid that does not know '{}'; upgrade it", subject));
    case suite_edition:
      return it(formatted("has another edition of {}; run the server's release of archgrid there", subject));
    case other_cpu: return it(formatted("is an {} machine, and the cell needs {}", found, wanted));
    case other_driver: return it(formatted("has driver {}, not {}", found, wanted));
    case old_driver:
      return it(formatted("has driver {}, but CUDA {} needs {}; upgrade the driver", found, subject,
                          DriverNeed::of_machine_code(subject).describe()));
    case no_toolkit: return it(formatted("has no CUDA toolkit{}; get it with: {}", after(" ", wanted), fix));
    case no_old_toolkit:
      return it(formatted("has no CUDA toolkit {}; install it from NVIDIA, and name it with {}", wanted, fix));
    case nvcc_for_target:
      return it(formatted("has CUDA {}, whose nvcc does not know {}; exclude the cell, or name another toolkit", found,
                          subject));
    case toolkit_for_target:
      return it(formatted("has CUDA {}, which cannot target {}; get another with: {}", found, subject, fix));
    case release_for_target:
      return it(
          formatted("cannot target {}: {}", subject, why_toolkit_cannot_target(wanted, require_arch(subject)).value()));
    case library: return it(formatted("lacks '{}' for CUDA {}; get it with: {}", subject, found, fix));
    case foreign_library:
    case label:
      return it(
          formatted("lacks '{}'{}; install it there, or declare it with {}", subject, after(" for CUDA ", found), fix));
    case too_few_cards:
      return it(formatted("has {} of {}, and the cell needs {}", count_of_cards(found), subject, wanted));
    case no_card: {
      const auto which = after(" of ", subject) + after(" that can run ", found);
      return it(
          formatted("lacks {}{}{}", count_of_cards(wanted), which.empty() ? " at all" : which, after(": ", detail)));
    }
    case no_card_for_native: return "'native' needs a card, and no host has one; name a target, as with " + fix;
    case work_root_to_build: return it("builds for others only with this release and their --work-root, " + wanted);
    case work_root_to_test: return it(formatted("needs --work-root {}, where the build was made", wanted));
    case shared_library:
      return it(
          formatted("lacks {}, which the build needs; install that there, or add it to LD_LIBRARY_PATH", subject));
    case old_glibc:
      return it(formatted("lacks {}: its glibc is {}; build on a system no newer than that", subject, found));
    case program: return it(formatted("lacks the program {}, which the tests need", subject));
    case told_by_agent: return it(detail);
    case host_not_active: return formatted("host {} is {}", host, found);
    case host_offline: return formatted("host {} is offline", host);
    case host_problem: return formatted("host {} takes no work: {}", host, detail);
    case card_away: return formatted("card {} of host {} is {}{}", subject, host, found, after(": ", detail));
    case card_unreadable: return formatted("host {} has a card that its driver cannot read: {}", host, detail);
  }
  throw std::logic_error("an obstacle has no words");
}

std::string detail_of_told_obstacle(const std::string& sentence, const std::string& host) {
  return shortened(sentence.substr(sentence.starts_with(host + " ") ? host.size() + 1 : 0), 1000);
}

}  // namespace archgrid

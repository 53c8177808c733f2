#pragma once

#include <cstdint>

#include "core/base/names.hpp"

namespace archgrid {

enum class CellState : std::uint8_t {
  queued,
  building,
  testing,
  passed,
  failed,
  build_failed,
  wrong_binary,
  built,
  unsupported,
  unavailable,
  error,
  cancelled
};
constexpr const char* names_of(CellState) {
  return "queued building testing passed failed build-failed wrong-binary built unsupported unavailable error "
         "cancelled";
}

constexpr bool is_under_way(CellState state) {
  return state == CellState::queued || state == CellState::building || state == CellState::testing;
}

constexpr bool ran_tests(CellState state) { return state == CellState::passed || state == CellState::failed; }

/// The code is at fault, rather than a host.
constexpr bool is_failure(CellState state) {
  return state == CellState::failed || state == CellState::build_failed || state == CellState::wrong_binary;
}

/// The cell was wanted, but nothing was learned.
constexpr bool is_missed(CellState state) {
  return state == CellState::unavailable || state == CellState::error || state == CellState::cancelled;
}

enum class Verdict : std::uint8_t { failed, incomplete, built, passed };
constexpr const char* names_of(Verdict) { return "failed incomplete built passed"; }

constexpr int exit_code_of(Verdict verdict) {
  if (verdict == Verdict::failed) return 1;
  return verdict == Verdict::incomplete ? 3 : 0;
}

enum class Phase : std::uint8_t { build, test };
constexpr const char* names_of(Phase) { return "build test"; }

/// What one claim does: a cell's build with any tests, a build that is carried, or the tests of one.
enum class Job : std::uint8_t { whole, build, test };
constexpr const char* names_of(Job) { return "whole build test"; }

enum class Trust : std::uint8_t { trusted, fork, contributed };
constexpr const char* names_of(Trust) { return "trusted fork contributed"; }

enum class Role : std::uint8_t { admin, agent, trigger, upload, read };
constexpr const char* names_of(Role) { return "admin agent trigger upload read"; }

/// Only an active host gets work. A draining one finishes its cells, and a paused one has handed them back.
enum class HostState : std::uint8_t { active, draining, paused };
constexpr const char* names_of(HostState) { return "active draining paused"; }

enum class CardState : std::uint8_t { ready, missing, paused, quarantined };
constexpr const char* names_of(CardState) { return "ready missing paused quarantined"; }

enum class Cause : std::uint8_t {
  arch_not_in_binary,
  arch_unknown_to_toolkit,
  arch_feature_unsupported,
  driver_too_old,
  driver_broken,
  no_device,
  host_compiler_unsupported,
  toolkit_api_removed,
  library_missing,
  library_mismatch,
  library_call_failed,
  launch_resources,
  out_of_memory,
  illegal_memory_access,
  device_assert,
  hardware_fault,
  wrong_toolkit,
  wrong_result,
  gpu_not_used,
  launch_lost
};
constexpr const char* names_of(Cause) {
  return "arch-not-in-binary arch-unknown-to-toolkit arch-feature-unsupported driver-too-old driver-broken no-device "
         "host-compiler-unsupported toolkit-api-removed library-missing library-mismatch library-call-failed "
         "launch-resources out-of-memory illegal-memory-access device-assert hardware-fault wrong-toolkit wrong-result "
         "gpu-not-used launch-lost";
}

}  // namespace archgrid

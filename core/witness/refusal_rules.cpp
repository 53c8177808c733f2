#include "core/witness/refusal_rules.hpp"

#include "core/base/format.hpp"
#include "core/base/version.hpp"

namespace archgrid {
namespace {

constexpr int no_binary_for_gpu = 209;
constexpr int symbol_not_found = 500;  // what separately compiled code says instead

constexpr auto check_launches =
    "Check cudaGetLastError() after every launch, and keep the launch within the card's limits.";
constexpr auto add_code =
    "Build every file for this card, or with PTX; 'archgrid inspect' shows what the binaries hold.";
constexpr auto avoid_launch = "Avoid the launch; with 'witness: on' it is only a warning.";

bool lacks_code(int error) {
  constexpr int invalid_device_function = 98;
  constexpr int unsupported_ptx_version = 222;
  return contains(std::array{invalid_device_function, no_binary_for_gpu, unsupported_ptx_version, symbol_not_found},
                  error);
}

std::string words_for(int error) {
  static const std::map<int, const char*> known{{1, "invalid argument"},
                                                {2, "out of memory"},
                                                {9, "invalid configuration argument"},
                                                {98, "invalid device function"},
                                                {no_binary_for_gpu, "no kernel image for this card"},
                                                {218, "its PTX does not compile"},
                                                {222, "its PTX is too new for the driver"},
                                                {400, "invalid resource handle"},
                                                {symbol_not_found, "named symbol not found"},
                                                {700, "an earlier kernel made an illegal memory access"},
                                                {701, "too many resources requested"},
                                                {710, "an earlier kernel failed an assertion"},
                                                {719, "an earlier kernel failed"},
                                                {720, "too many blocks for a cooperative launch"},
                                                {912, "invalid cluster size"}};
  return known.contains(error) ? formatted("{} (error {})", known.at(error), error) : formatted("error {}", error);
}

std::string reason_of(const journal::Refusal& refusal) {
  if (lacks_code(refusal.error)) return words_for(refusal.error);
  auto reason = formatted("{}, for {}", has_empty_grid(refusal.shape) ? "an empty grid" : words_for(refusal.error),
                          describe(shape_of(refusal.shape)));
  if (refusal.dynamic_shared_bytes > 0)
    reason += formatted(" with {} bytes of shared memory", refusal.dynamic_shared_bytes);
  return reason;
}

std::uint64_t last_launch_of_built_kernel(const Testimony& testimony) {
  std::uint64_t last_ns = 0;
  for (const auto& card : testimony.observation.cards) {
    for (const auto& [symbol, kernel] : card.second.kernels) {
      if (testimony.built_symbols.contains(symbol)) last_ns = std::max(last_ns, kernel.last_launch_ns);
    }
  }
  return last_ns;
}

/// Since CUDA 13, <<<…>>> names the host's function only where it has found no code.
bool was_direct_call(const journal::Refusal& refusal, const std::string& toolkit) {
  return refusal.names_host_function != 0 && !lacks_code(refusal.error) && compare_versions(toolkit, "13") >= 0;
}

}  // namespace

std::vector<JudgedRefusal> judge_refusals(const Testimony& testimony, bool has_gap) {
  const auto last_built_launch_ns = last_launch_of_built_kernel(testimony);
  std::vector<JudgedRefusal> judged;
  for (const auto& [key, refusal] : testimony.observation.refusals) {
    const auto& symbol = std::get<std::string>(key);
    const bool was_built = testimony.built_symbols.contains(symbol);
    const RefusedLaunch launch{testimony.names.at(symbol).name, reason_of(refusal),
                               static_cast<std::int64_t>(refusal.launches),
                               refusal.unread == 0 || (was_built && was_direct_call(refusal, testimony.toolkit))};
    Objection objection{Cause::launch_lost, false,
                        formatted("a launch of {} was refused: {}",
                                  symbol.empty() ? "a kernel" : shortened(launch.kernel, 200), launch.reason),
                        lacks_code(refusal.error) ? add_code : check_launches};
    if (has_empty_grid(refusal.shape) && !lacks_code(refusal.error)) {
      objection.fix = avoid_launch;
    } else if (!launch.was_read) {
      objection.is_grave = true;
      objection.reason += ", and the program never read that error";
    } else if (was_built && lacks_code(refusal.error) && !has_gap && last_built_launch_ns < refusal.first_launch_ns) {
      objection.is_grave = true;
      objection.reason += ", and the tests went on without any kernel of the project's";
    } else {
      objection.reason += "; the program read that error";
      objection.fix = avoid_launch;
    }
    judged.push_back({launch, objection});
  }
  std::ranges::stable_partition(judged, [](const JudgedRefusal& each) { return each.objection.is_grave; });
  return judged;
}

}  // namespace archgrid

#include "agent/reuse/cached_compile.hpp"

#include "agent/reuse/build_environment_link.hpp"
#include "agent/reuse/compile_log.hpp"
#include "agent/reuse/compile_slots.hpp"
#include "agent/reuse/header_search.hpp"
#include "core/base/digest.hpp"
#include "core/base/file_slice.hpp"
#include "core/base/json.hpp"
#include "core/base/mapped_file.hpp"
#include "core/model/values.hpp"

namespace archgrid {

ARCHGRID_JSON(ObjectCache, ccache, folder, limit_bytes, toolchain, work_folder, only_writes, slot_count, started_at_ms)

namespace {

void take_slot(const ObjectCache& cache) {
  constexpr int descriptor_of_launcher = 9;
  take_compile_slot(descriptor_of_launcher, cache.slot_count, cache.started_at_ms);
}

/// Builds often write to a temporary folder, whose name says nothing about the object.
std::string text_without_outputs(const CompileCommand& command) {
  auto words = command.argv;
  for (const auto& output : {command.object, command.dependency_file}) std::erase(words, output.string());
  words.push_back(fs::absolute(command.source));
  return dump_json(words);
}

/// ccache's answer counts only if the compiler itself has made that object while the same headers could be found. Each
/// command has a file with the receipts of its last real compiles.
class CachedCompile {
 public:
  CachedCompile(const ObjectCache& cache, const CompileCommand& command, const Environment& environment,
                const fs::path& scratch)
      : cache_(cache), command_(command), environment_(environment), statistics_file_(scratch / "statistics") {}

  std::optional<std::string> run() {
    // Another cell may be making this very object.
    fs::create_directories(receipts_file_.parent_path());
    const auto turn = lock_file(fs::path(receipts_file_) += ".lock");
    take_slot(cache_);
    if (!run_ccache(cache_.only_writes)) return std::nullopt;
    auto receipt = receipt_of_object();
    auto receipts = is_present(receipts_file_) ? split(read_file(receipts_file_), "\n") : Strings();
    const bool is_known = receipt && contains(receipts, *receipt);
    if (was_hit() && !is_known) {
      if (!run_ccache(true)) return std::nullopt;
      receipt = receipt_of_object();
    }
    if (receipt && !is_known) {
      constexpr std::size_t most_kept = 50;
      receipts.insert(receipts.begin(), *receipt);
      receipts.resize(std::min(receipts.size(), most_kept));
      write_private_file(receipts_file_, join(receipts, "\n"));
    }
    if (const auto own_log = value_of(environment_, "CCACHE_STATSLOG"); !own_log.empty())
      append_to_file(own_log, read_file(statistics_file_));
    if (receipt) {
      log_compile(cache_.work_folder, was_hit() ? ObjectOrigin::reused : ObjectOrigin::compiled);
    } else {
      log_compile(cache_.work_folder, ObjectOrigin::not_cacheable, "what " + command_.source.string() + " may read");
    }
    return warnings_;
  }

 private:
  /// In depend mode, whatever the step or the host has set: the other modes miss edits to a `.cu` file.
  bool run_ccache(bool compiles_anew) {
    Command command{.argv = {cache_.ccache}, .environment = environment_, .timeout = std::chrono::days(7)};
    command.argv.insert(command.argv.end(), command_.argv.begin(), command_.argv.end());
    std::erase_if(command.environment, [](const auto& variable) { return variable.first.starts_with("CCACHE_"); });
    command.environment.insert({{"CCACHE_DEPEND", "1"},
                                {"CCACHE_CONFIGPATH", "/dev/null"},
                                {"CCACHE_DIR", cache_.folder},
                                {"CCACHE_TEMPDIR", cache_.folder + "/tmp"},
                                {"CCACHE_MAXSIZE", formatted("{}k", cache_.limit_bytes / 1000)},
                                {"CCACHE_NAMESPACE", namespace_},
                                {"CCACHE_STATSLOG", statistics_file_}});
    if (compiles_anew) command.environment["CCACHE_RECACHE"] = "1";
    fs::remove(statistics_file_);
    const auto process = capture_process(command);
    warnings_ = process.output + process.errors;
    if (!process.outcome.succeeded()) fs::remove(command_.object);
    return process.outcome.succeeded();
  }

  bool was_hit() const { return read_file(statistics_file_).find("_cache_hit\n") != std::string::npos; }

  std::optional<std::string> receipt_of_object() const {
    const auto search = header_search_digest(command_, cache_.work_folder);
    if (!search) return std::nullopt;
    return sha256_hex(*search + sha256_hex(MappedFile(command_.object).bytes()));
  }

  const ObjectCache& cache_;
  const CompileCommand& command_;
  const Environment& environment_;
  const std::string namespace_ = sha256_hex(cache_.toolchain + dump_json(command_.hidden_inputs));
  const fs::path receipts_file_ =
      fs::path(cache_.folder) / "receipts" / sha256_hex(namespace_ + text_without_outputs(command_));
  const fs::path statistics_file_;
  std::string warnings_;
};

}  // namespace

std::optional<std::string> compile_through_cache(const ObjectCache& cache, const Strings& argv,
                                                 const Environment& environment) {
  const TemporaryFolder scratch;
  const auto reading = understand_compile(through_build_environment_link(argv, cache.work_folder), environment,
                                          cache.work_folder, scratch.path() / "dependencies.d");
  if (const auto* command = std::get_if<CompileCommand>(&reading))
    return CachedCompile(cache, *command, environment, scratch.path()).run();
  log_compile(cache.work_folder, ObjectOrigin::not_cacheable, std::get<CacheObstacle>(reading).description);
  take_slot(cache);
  return std::nullopt;
}

}  // namespace archgrid

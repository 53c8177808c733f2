#include "agent/reuse/kept_build.hpp"

#include "agent/folders/disk_budget.hpp"
#include "core/base/digest.hpp"
#include "core/base/json.hpp"
#include "core/base/release.hpp"
#include "process/git.hpp"

namespace archgrid {
namespace {

/// No key covers what a build downloads, so a nightly run should not find the last night's.
constexpr std::chrono::hours longest_life(12);

void copy_content(const fs::path& from, const fs::path& to, const std::stop_token& stop) {
  const auto copied = capture_process(
      {.argv = {"cp", "-a", "--reflink=auto", "-T", "--", from, to}, .timeout = std::chrono::hours(1)}, stop);
  if (!copied.outcome.succeeded())
    throw std::runtime_error(formatted("cp {}: {}", copied.outcome.describe(), shortened(trim(copied.errors), 300)));
}

bool has_expired(const fs::path& kept) {
  return fs::file_time_type::clock::now() - fs::last_write_time(kept) > longest_life;
}

}  // namespace

KeptBuild::KeptBuild(const CacheGrant& grant, Strings inputs, const StepRunner& runner)
    : grant_(grant), runner_(runner) {
  auto environment = runner.environment;
  for (const auto* name : {"_", "OLDPWD"}) environment.erase(name);  // a shell's own
  // Copies are not flushed to disk, so none outlives a boot.
  inputs.insert(inputs.end(), {encode(grant.source), runner.directory, dump_json(environment),
                               std::string(release_version()), read_file("/proc/sys/kernel/random/boot_id")});
  // Builds often ask git for their version.
  if (const auto source = runner.scratch / "source"; fs::exists(source / ".git"))
    inputs.push_back(ask_git(source, {"describe", "--always", "--tags", "--long"}).value_or(""));
  folder_ = grant.builds / sha256_hex(runner.surroundings.as_seen_inside(dump_json(inputs)));
}

std::optional<std::int64_t> KeptBuild::restore(BuildInspection& inspection) const {
  const auto lock = lock_cache(grant_.builds.parent_path());
  if (grant_.only_writes || !fs::exists(folder_ / "record.json") || has_expired(folder_)) return std::nullopt;
  try {
    const auto record = parse_json(read_file(folder_ / "record.json"));
    empty_folder(runner_.scratch);
    copy_content(folder_ / "content", runner_.scratch, runner_.stop);
    runner_.surroundings.mend_links();
    record.at("source_binaries").get_to(inspection.source_binaries);
    return record.at("built_at_ms").get<std::int64_t>();
  } catch (const std::exception& error) {
    remove_folder(folder_);
    throw std::runtime_error(formatted("cannot reuse a kept build: {}", error.what()));
  }
}

void KeptBuild::keep(const BuildInspection& inspection) const {
  const auto lock = lock_cache(grant_.builds.parent_path());
  try {
    for (const auto& kept : paths_matching(grant_.builds, "*")) {
      if (kept == folder_ || has_expired(kept)) remove_folder(kept);
    }
    const auto bytes = disk_usage(runner_.scratch);
    if (bytes > grant_.limit_bytes / 2)
      return runner_.note(formatted("the build is not kept: its {} MiB are over half of the cache", bytes >> 20));
    trim_folders(grant_.builds.parent_path(), grant_.limit_bytes - bytes);
    make_private_folder(folder_);
    copy_content(runner_.scratch, folder_ / "content", runner_.stop);
    fs::remove(folder_ / "content/enter.sh");  // it holds the secrets
    write_private_file(folder_ / "record.json",
                       dump_json({{"built_at_ms", unix_time_ms()}, {"source_binaries", inspection.source_binaries}}));
  } catch (const std::runtime_error& error) {
    if (is_present(folder_)) remove_folder(folder_);
    runner_.note(formatted("the build is not kept: {}", error.what()));
  }
}

}  // namespace archgrid

#include "agent/surroundings/image_pull.hpp"

#include <re2/re2.h>

#include "agent/inventory/host_environment.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/line_splitter.hpp"
#include "core/base/linked_stop.hpp"
#include "core/base/mapped_file.hpp"
#include "core/base/terminal_text.hpp"

namespace archgrid {
namespace {

constexpr std::chrono::hours longest_pull(3);
constexpr auto in_no_registry = "it is in no registry";

/// Rootless Podman leaves one process that holds its namespace for all the user's containers.
CapturedProcess ask_runtime(const ImagePull& pull, Strings arguments) {
  arguments.insert(arguments.begin(), pull.runtime.program);
  return capture_process(
      {.argv = arguments, .environment = pull.environment, .timeout = longest_pull, .may_leave_daemons = true},
      pull.stop);
}

std::string failure_of_pull(const ProcessOutcome& outcome, const std::string& errors) {
  if (outcome.succeeded()) return {};
  const auto lines = split(plain_text(errors), "\r\n");
  return lines.empty() ? "the pull " + outcome.describe() : shortened(trim(lines.back()), 500);
}

/// A file that has an entry for the registry, or Docker would ask the system's store of credentials.
fs::path write_empty_credentials(const TemporaryFolder& folder) {
  write_file(folder.path() / "config.json", R"({"auths": {"registry.invalid": {}}})");
  return folder.path() / "config.json";
}

std::string fetch_into_storage(const ImagePull& pull) {
  const TemporaryFolder folder;
  const auto credentials = write_empty_credentials(folder);
  Strings arguments{"pull", "--quiet"};
  if (pull.runtime.kind == ContainerRuntime::podman) {
    if (pull.is_anonymous) arguments.insert(arguments.end(), {"--authfile", credentials});
    arguments.push_back("docker://" + pull.name.text());  // or "dir:1/x" would be a folder
  } else {
    if (pull.is_anonymous) arguments.insert(arguments.begin(), {"--config", folder.path()});
    arguments.push_back(pull.name.text());
  }
  const auto answer = ask_runtime(pull, arguments);
  return failure_of_pull(answer.outcome, answer.errors);
}

/// From an image's id, and its digests in each repository.
std::string digest_among(const Strings& words, const ImageName& name) {
  if (!name.digest.empty()) return name.digest;
  for (const auto& word : words) {
    if (!contains(word, '@')) continue;
    if (const auto known = ImageName::parse(word); known.repository() == name.repository()) return known.digest;
  }
  return words[0].starts_with("sha256:") ? words[0] : "sha256:" + words[0];
}

void remove_unused_image_files(const fs::path& folder) {
  for (const auto& file : paths_matching(folder, "{*.sif,pull/*}")) {
    std::error_code gone;
    const auto last_use = fs::last_write_time(file, gone);
    if (!gone && fs::file_time_type::clock::now() - last_use > std::chrono::days(30)) fs::remove_all(file, gone);
  }
}

/// Apptainer tells the registry's digest only while it pulls, and only with --debug. It is stopped there if the folder
/// has that image already. A release that does not tell has the digest of its file.
std::string fetch_into_file(const ImagePull& pull, const fs::path& folder, std::string& digest) {
  static const RE2 told_digest(R"(source image digest for \S+ is (?:sha256:)?([0-9a-f]{64}))", RE2::Latin1);
  fs::create_directories(folder / "pull");
  const TemporaryFolder scratch(folder / "pull");
  Command command{
      .argv = {pull.runtime.program, "--debug", "pull"}, .environment = pull.environment, .timeout = longest_pull};
  command.environment["APPTAINER_CACHEDIR"] = scratch.path();
  command.environment.erase("APPTAINER_DISABLE_CACHE");
  command.environment.emplace("APPTAINER_TMPDIR", scratch.path());
  if (pull.is_anonymous) {
    command.argv.insert(command.argv.end(), {"--authfile", write_empty_credentials(scratch)});
    std::erase_if(command.environment,
                  [](const auto& variable) { return variable.first.find("DOCKER_") != std::string::npos; });
  }
  command.argv.insert(command.argv.end(), {scratch.path() / "new.sif", "docker://" + pull.name.text()});
  LinkedStop stop{pull.stop};
  std::string last_line;
  const auto is_kept = [&] { return !digest.empty() && is_present(folder / (digest + ".sif")); };
  LineSplitter lines([&](std::string_view line) {
    last_line = line;
    if (digest.empty() && RE2::PartialMatch(last_line, told_digest, &digest) && is_kept()) stop.request();
  });
  const auto outcome = run_process(command, [&](std::string_view bytes) { lines.feed(bytes); }, stop.token());
  if (is_kept()) return {};
  static const RE2 debug_prefix(R"(^.*?\(\)\s+)", RE2::Latin1);
  RE2::Replace(&last_line, debug_prefix, "");
  if (!outcome.succeeded()) return failure_of_pull(outcome, last_line);
  if (digest.empty()) digest = sha256_hex(MappedFile(scratch.path() / "new.sif").bytes());
  fs::rename(scratch.path() / "new.sif", folder / (digest + ".sif"));
  return {};
}

}  // namespace

PulledImage pull_into_storage(const ImagePull& pull) {
  PulledImage pulled{.failure = pull.name.is_local() ? in_no_registry : fetch_into_storage(pull)};
  const auto answer = ask_runtime(
      pull, {"image", "inspect", "--format", "{{.Id}}{{range .RepoDigests}} {{.}}{{end}}", pull.name.text()});
  const auto words = split(answer.output, " \n");
  if (!answer.outcome.succeeded() || words.empty()) {
    if (pulled.failure.empty()) pulled.failure = failure_of_pull(answer.outcome, answer.errors);
    return pulled;
  }
  auto& image = pulled.image.emplace(LocalImage{.digest = digest_among(words, pull.name), .handle = words[0]});
  if (pull.runtime.kind == ContainerRuntime::docker) {
    const auto options = ask_runtime(pull, {"info", "--format", "{{.SecurityOptions}}"}).output;
    image.has_rootless_daemon = options.find("rootless") != std::string::npos;
  }
  return pulled;
}

PulledImage pull_into_file(const ImagePull& pull, const fs::path& folder) {
  make_private_folder(folder);
  std::string digest;
  PulledImage pulled{.failure = pull.name.is_local() ? in_no_registry : fetch_into_file(pull, folder, digest)};
  const auto last_digest = folder / (sha256_hex(pull.name.text()) + ".digest");
  if (pulled.failure.empty()) {
    write_private_file(last_digest, digest);
  } else {
    digest = is_present(last_digest) ? read_file(last_digest) : "";
  }
  if (const auto file = folder / (digest + ".sif"); is_present(file)) {
    fs::last_write_time(file, fs::file_time_type::clock::now());  // its last use
    pulled.image =
        LocalImage{.digest = pull.name.digest.empty() ? "sha256:" + digest : pull.name.digest, .handle = file};
  }
  remove_unused_image_files(folder);
  return pulled;
}

}  // namespace archgrid

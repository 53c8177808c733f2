#include <memory>

#include "agent/source/checkout.hpp"
#include "cli/commands/commands.hpp"
#include "cli/follow_run.hpp"
#include "cli/github/job.hpp"
#include "cli/options.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

struct TriggerOptions {
  MatrixOptions matrix;
  ServerOptions server;
  FollowOptions follow;
  std::string repository;
  std::string commit;
  Provenance provenance;
  std::int64_t pull_request = 0;
  bool is_fork = false;
  bool file_from_commit = false;
  std::string approver;
};

std::string full_commit_id(const std::optional<Checkout>& checkout, const std::string& name) {
  if (is_commit_id(lowercase(name))) return lowercase(name);
  const bool can_ask = checkout && !name.starts_with('-');
  const auto id = can_ask ? ask_git(checkout->root, {"rev-parse", "--verify", name + "^{commit}"}) : std::nullopt;
  if (!id) throw InputError(formatted("there is no commit '{}' here; give --commit a full commit id", name));
  return *id;
}

/// Agents would refuse it too, but only after a wait.
void check_file_is_committed(const Checkout& checkout, const Source& source, const Matrix& matrix) {
  if (!ask_git(checkout.root, {"cat-file", "-e", source.digest})) return;
  const auto committed =
      capture_process(git_command(checkout.root, {"cat-file", "blob", source.digest + ":" + source.matrix_path}));
  const auto name = formatted("{} of commit {:.12}", source.matrix_path, source.digest);
  if (committed.outcome.succeeded() && parse_matrix(committed.output, name).canonical_text == matrix.canonical_text)
    return;
  throw InputError(formatted("{} is not in commit {:.12} as it stands; commit it, or try it with 'archgrid run'",
                             source.matrix_path, source.digest));
}

void add_commit(RunRequest& request, const TriggerOptions& options, const Matrix& matrix) {
  const auto file = fs::canonical(options.matrix.file);
  const auto checkout = find_checkout(file.parent_path());
  if (!checkout && (options.repository.empty() || options.commit.empty())) {
    throw InputError(options.matrix.file +
                     " is not in a git checkout; give --repo and --commit, or use 'archgrid run'");
  }
  auto& source = request.source;
  source.repository = checkout && options.repository.empty()
                          ? checkout->repository
                          : as_repository_url(options.repository, fs::current_path());
  source.digest = full_commit_id(checkout, options.commit.empty() ? "HEAD" : options.commit);
  source.matrix_path = checkout ? file.lexically_relative(checkout->root) : file.filename();
  normalise_repository(source.repository);  // a password must not leave this machine
  if (!checkout) return;
  check_file_is_committed(*checkout, source, matrix);
  if (request.provenance.ref.empty() && source.digest == checkout->commit) request.provenance.ref = checkout->ref;
}

int trigger(const TriggerOptions& options) {
  const auto server = options.server.access();
  const auto matrix = options.file_from_commit ? Matrix() : options.matrix.load();
  auto request = options.matrix.request(matrix);
  request.provenance = options.provenance;
  request.github.approver = options.approver;
  request.supersedes = !options.approver.empty();
  if (options.is_fork || !options.approver.empty()) request.provenance.trust = Trust::fork;
  auto& ref = request.provenance.ref;
  if (!ref.empty() && !ref.starts_with("refs/")) ref = "refs/heads/" + ref;
  if (options.pull_request > 0) request.provenance.pull_request = options.pull_request;
  if (options.file_from_commit) {
    if (options.repository.empty() || !is_commit_id(lowercase(options.commit)))
      throw InputError("--file-from-commit needs --repo, and a full --commit");
    request.source = {SourceKind::commit, options.repository, lowercase(options.commit),
                      fs::path(options.matrix.file).lexically_normal()};
  } else if (!matrix.source.starts_with(builtin_prefix)) {
    add_commit(request, options, matrix);
  }
  describe_job(request);
  return post_and_follow_run(server, "runs", encode(request), options.follow);
}

}  // namespace

void add_trigger_command(const CommandLine& root) {
  const auto options = std::make_shared<TriggerOptions>();
  const auto command = root.subcommand("trigger", "Run a committed matrix file on a server's agents");
  options->matrix.add_to(command);
  options->server.add_to(command);
  command.option("--repo", options->repository, "The URL that agents fetch; by default the checkout's origin");
  command.option("--commit", options->commit, "By default the checkout's HEAD");
  command.option("--ref", options->provenance.ref,
                 "The branch or refs/tags/TAG whose grid to update; by default the checkout's");
  command.option("--base", options->provenance.base, "The ref or commit that the code would be merged into");
  command.option("--pull-request", options->pull_request, "Its number; such a run updates no grid");
  command.flag("--fork", options->is_fork, "The commit is a stranger's: it runs only isolated, and updates no grid");
  command.option("--approver", options->approver,
                 "The GitHub user who lets this fork run; the server checks their access");
  command.flag("--file-from-commit", options->file_from_commit,
               "Need no checkout: the server reads the file from the commit");
  options->follow.add_no_wait_flag(command);
  options->follow.add_json_flag(command);
  options->follow.add_verbose_flag(command);
  command.example("Test this checkout's commit, with the token in ARCHGRID_TOKEN",
                  "archgrid trigger --server https://ci.example.org:8443");
  command.on_run([options] { return trigger(*options); });
}

}  // namespace archgrid

#include "agent/source/fresh_source.hpp"

#include "agent/base/refused_work.hpp"
#include "agent/source/commit_checkout.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/matrix/bundled.hpp"
#include "process/process.hpp"

namespace archgrid {
namespace {

FreshSource unpack_bundled_suite(const Assignment& assignment, const fs::path& target) {
  const auto& name = assignment.source.repository;
  auto matrix = parse_matrix(assignment.matrix_text, name);
  if (matrix.source != name) throw RefusedWork(formatted("the run's matrix does not say 'source: {}'", name));
  const auto& suite = bundled_suite(name);
  if (suite.digest != assignment.source.digest) throw RefusedWork("this host has another edition of " + name);
  for (const auto& [path, content] : suite.files) write_file(target / path, content);
  return {std::move(matrix), target};
}

FreshSource copy_snapshot(const Snapshot* snapshot, const Source& source, const fs::path& target,
                          const std::stop_token& stop) {
  if (snapshot == nullptr || snapshot->source.digest != source.digest) {
    throw RefusedWork("a snapshot lasts only as long as the 'archgrid run' that took it");
  }
  const auto copied = capture_process(
      {.argv = {"cp", "-a", "--reflink=auto", "--", snapshot->copy.path(), target}, .timeout = std::chrono::hours(1)},
      stop);
  if (!copied.outcome.succeeded())
    throw std::runtime_error(formatted("cannot copy the source: {}", trim(copied.errors)));
  return {snapshot->matrix, target / snapshot->step_folder};
}

/// A link in the repository must not lead to the host's own files.
fs::path path_in_checkout(const fs::path& checkout, const fs::path& relative_path) {
  auto path = fs::weakly_canonical(checkout / relative_path);
  if (!stays_inside(path.lexically_relative(checkout)) || !fs::exists(path)) {
    throw RefusedWork(formatted("the commit has no '{}'", relative_path.lexically_normal().string()));
  }
  return path;
}

FreshSource read_checkout(const Source& source, const fs::path& target) {
  auto matrix =
      parse_matrix(read_file(path_in_checkout(target, source.matrix_path), max_document_bytes), source.matrix_path);
  const auto folder = matrix.source.empty() ? "." : fs::path(source.matrix_path).parent_path() / matrix.source;
  return {std::move(matrix), path_in_checkout(target, folder)};
}

}  // namespace

FreshSource fetch_source(const AgentSettings& settings, const Assignment& assignment, const Snapshot* snapshot,
                         const fs::path& target, const std::stop_token& stop) {
  const auto& source = assignment.source;
  if (assignment.trust != Trust::trusted && !(settings.sources.allows_forks && settings.steps.isolation))
    throw RefusedWork("this host does not run code from forks");
  FreshSource fresh;
  if (source.kind == SourceKind::bundled) {
    fresh = unpack_bundled_suite(assignment, target);
  } else if (source.kind == SourceKind::snapshot) {
    fresh = copy_snapshot(snapshot, source, target, stop);
  } else {
    if (!is_repository_allowed(source.repository, settings.sources.allowed_repositories)) {
      throw RefusedWork("this host's owner does not allow " + source.repository);
    }
    auto checked_out = check_out_commit(settings, assignment, target, stop);
    fresh = read_checkout(source, target);
    fresh.newer_commits = std::move(checked_out.newer_commits);
    fresh.lack = std::move(checked_out.lack);
    fresh.commits = std::move(checked_out.commits);
  }
  if (!assignment.probe && sha256_hex(fresh.matrix.canonical_text) != assignment.matrix_digest) {
    throw RefusedWork(
        formatted("the run's matrix is not the one in the commit; commit and push {}", source.matrix_path));
  }
  if (const auto list = target / ".git/objects/info/alternates"; fs::exists(list)) {
    for (const auto& folder : split(read_file(list), "\n")) fresh.borrowed_objects.emplace_back(folder);
  }
  return fresh;
}

}  // namespace archgrid

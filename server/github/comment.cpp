#include "server/github/comment.hpp"

#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/json.hpp"
#include "core/base/terminal_text.hpp"
#include "core/display/markdown.hpp"
#include "core/display/run_markdown.hpp"
#include "server/store/commit_statuses.hpp"
#include "server/store/notes.hpp"
#include "server/store/runs.hpp"
#include "server/views/bisection_view.hpp"
#include "server/views/comparison.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_comment_bytes = 65'000;
constexpr std::size_t max_answer_bytes = 2000;
constexpr std::size_t comments_per_page = 100;

std::string comment_text(Connection& connection, const std::string& server_url, const std::string& repository,
                         std::int64_t number) {
  const auto run_ids = latest_runs_of_pull_request(connection, repository, number);
  std::string answers;
  for (const auto& bisection : bisections_of_pull_request(connection, run_ids, repository, number)) {
    const auto view = bisection_view(connection, bisection);
    answers +=
        "**Bisection**\n\n" + markdown_code_block(shortened(plain_text(describe(view)), max_answer_bytes)) + "\n";
  }
  std::string text;
  for (const auto id : run_ids) {
    const auto run = find_whole_run(connection, id).value();
    RunMarkdownOptions options{
        .server_url = server_url,
        .quotes_logs = false,
        .max_bytes = (max_comment_bytes - std::min(answers.size(), max_comment_bytes)) / run_ids.size()};
    for (const auto& change : compare_with_base(connection, run, base_of(connection, run)).changes) {
      if (change.kind == ChangeKind::broken && change.after) options.newly_broken_cells.push_back(change.after->id);
    }
    text += run_markdown(run, options);
  }
  return text + answers;
}

/// The first match, as someone may have quoted it since.
std::optional<std::int64_t> find_comment(GithubApi& github, std::int64_t number, const std::string& mark) {
  for (int page = 1;; ++page) {
    const auto comments =
        github.get(formatted("issues/{}/comments?per_page={}&page={}", number, comments_per_page, page));
    for (const auto& comment : comments) {
      if (comment.value("body", "").starts_with(mark)) return required_field<std::int64_t>(comment, "id");
    }
    if (comments.size() < comments_per_page) return std::nullopt;
  }
}

}  // namespace

void update_comment(const GithubLink& link, GithubApi& github, const std::string& repository,
                    std::int64_t pull_request) {
  auto& database = link.database;
  const auto key = formatted("comment {} {}", repository, pull_request);
  const auto save = [&](const std::string& value) {
    database.write([&](Connection& connection) { save_note(connection, key, value); });
  };
  const auto text = database.read([&](Connection& connection) {
    return comment_text(connection, link.settings.public_url, repository, pull_request);
  });

  // The note is the comment's id; or before that is known, the mark by which to find a comment whose answer was lost.
  const auto note = database.read([&](Connection& connection) { return find_note(connection, key); });
  auto id = parse_integer(note.value_or(""));
  if (note && !id) id = find_comment(github, pull_request, *note);
  if (id) {
    try {
      if (std::to_string(*id) != note) save(std::to_string(*id));
      github.write("PATCH", formatted("issues/comments/{}", *id), {{"body", text}});
      return;
    } catch (const GithubError& error) {
      if (error.status() != 404) throw;  // someone has deleted it
    }
  }
  const auto mark = note && !id ? *note : formatted("<!-- archgrid {} -->\n", random_hex(16));
  save(mark);
  const auto made = github.write("POST", formatted("issues/{}/comments", pull_request), {{"body", mark + text}});
  save(std::to_string(required_field<std::int64_t>(made, "id")));
}

}  // namespace archgrid

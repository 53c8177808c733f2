#include "server/base/repository_rule.hpp"

#include <re2/re2.h>

#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/quantities.hpp"
#include "core/matrix/document.hpp"
#include "core/model/source.hpp"

namespace archgrid {
namespace {

Schedule read_schedule(const std::string& text) {
  using namespace std::chrono;
  static const RE2 time_of_day(R"((?:(thu|fri|sat|sun|mon|tue|wed)[a-z]* +)?([01]?\d|2[0-3]):([0-5]\d)(?: utc)?)");
  std::string day;
  int hour = 0;
  int minute = 0;
  const auto words = lowercase(trim(text));
  if (words.starts_with("every ")) return {parse_duration("every", words.substr(6)), {}};
  if (!RE2::FullMatch(words, time_of_day, &day, &hour, &minute))
    throw InputError("expected a time in UTC such as 02:30 or sun 02:30, or 'every 6h'");
  const auto days_after_epoch = std::string_view("thufrisatsunmontuewed").find(day) / 3;  // which was a Thursday
  return {days(day.empty() ? 1 : 7), days(days_after_epoch) + hours(hour) + minutes(minute)};
}

bool read_switch(const std::string& text) {
  if (contains(Strings{"on", "true", "yes"}, lowercase(text))) return true;
  if (contains(Strings{"off", "false", "no"}, lowercase(text))) return false;
  throw InputError("expected on or off");
}

Strings read_list(const Node& node) {
  Strings items;
  for (const Node& item : node.one_or_many()) items.push_back(item.text());
  return items;
}

void read_key(const Node& node, RepositoryRule& rule) {
  const auto& key = node.key;
  if (key == "url") rule.repository = normalise_repository(rule.url = node.text());
  if (key == "repository-id") {
    const auto id = parse_integer(node.text());
    if (!id) throw InputError("expected the number that 'gh api repos/OWNER/NAME --jq .id' prints");
    rule.repository_id = std::to_string(*id);
  }
  if (key == "matrix") {
    if (!stays_inside(node.text())) throw InputError("expected a path inside the repository");
    rule.matrix_path = fs::path(node.text()).lexically_normal();
  }
  if (key == "subset") rule.selection.subset = node.text();
  if (key == "poll") rule.poll = parse_duration("every", node.text());
  if (key == "webhook") rule.webhook = read_switch(node.text());
  if (key == "branches") rule.branches = read_list(node);
  if (key == "tags") rule.tags = read_list(node);
  if (key == "schedule") rule.schedule = read_schedule(node.text());
  if (key == "on-host-change") rule.on_host_change = read_switch(node.text());
  if (key == "bisect") rule.bisect = read_switch(node.text());
  if (key != "notify") return;
  for (const Node& item : node.one_or_many()) {
    // "mailto: NAME" is a map to YAML.
    const Node* mailbox = item.kind == Node::Kind::map && item.children.size() == 1 ? item.find("mailto") : nullptr;
    rule.notify.push_back(
        item.blame([&] { return Address::parse(mailbox == nullptr ? item.text() : "mailto:" + mailbox->text()); }));
  }
}

}  // namespace

std::string RepositoryRule::key() const {
  return sha256_hex(join({repository, matrix_path, selection.subset, join(branches, " "), join(tags, " ")}, "\n"))
      .substr(0, 16);
}

std::vector<RepositoryRule> load_repository_rules(const fs::path& file) {
  const Strings keys{"url",      "repository-id", "matrix",   "subset",         "poll",   "webhook",
                     "branches", "tags",          "schedule", "on-host-change", "notify", "bisect"};
  std::vector<RepositoryRule> rules;
  try {
    const auto document = parse_document(read_file(file, max_document_bytes));
    for (const Node& item : document.one_or_many()) {
      RepositoryRule rule;
      for (const auto& entry : item.entries(keys)) entry.blame([&] { read_key(entry, rule); });
      if (rule.url.empty()) item.fail("'url' is missing");
      if (!(rule.branches.empty() && rule.tags.empty()) && !rule.poll && !rule.webhook)
        item.fail("'branches' and 'tags' need 'poll' or 'webhook'");
      for (const auto& other : rules) {
        if (other.key() == rule.key())
          item.fail("an earlier entry has the same url, matrix, subset, branches and tags; join the two");
        if (!rule.repository_id.empty() && other.repository_id == rule.repository_id &&
            other.repository != rule.repository)
          item.fail("an earlier entry gives this repository-id to another url");
      }
      rules.push_back(std::move(rule));
    }
  } catch (const DocumentError& error) {
    throw InputError(formatted("{}:{}", file.string(), error.what()));
  }
  return rules;
}

}  // namespace archgrid

#include <random>

#include "core/base/format.hpp"
#include "core/matrix/matrix.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

Strings expanded(const std::string& text) {
  const auto matrix = parse_matrix("matrix:" + text, "m.yml");
  Strings cells;
  for (const auto& cell : matrix.cells) cells.push_back(describe(cell, matrix.keys.names()));
  return cells;
}

TEST(Expansion, FollowsGitHubsIncludeExample) {
  EXPECT_THAT(expanded(R"(
  fruit: [apple, pear]
  animal: [cat, dog]
  include:
    - color: green
    - {color: pink, animal: cat}
    - {fruit: apple, shape: circle}
    - fruit: banana
    - {fruit: banana, animal: cat})"),
              ElementsAre("fruit=apple animal=cat color=pink shape=circle",
                          "fruit=apple animal=dog color=green shape=circle", "fruit=pear animal=cat color=pink",
                          "fruit=pear animal=dog color=green", "fruit=banana", "fruit=banana animal=cat"));
}

TEST(Expansion, FollowsGitHubsExcludeExample) {
  EXPECT_THAT(expanded(R"(
  os: [mac, win]
  v: [12, 14, 16]
  env: [staging, production]
  exclude:
    - {os: mac, v: 12, env: production}
    - {os: win, v: 16})"),
              ElementsAre("os=mac v=12 env=staging", "os=mac v=14 env=staging", "os=mac v=14 env=production",
                          "os=mac v=16 env=staging", "os=mac v=16 env=production", "os=win v=12 env=staging",
                          "os=win v=12 env=production", "os=win v=14 env=staging", "os=win v=14 env=production"));
}

TEST(Expansion, ARestoredCellInheritsNothing) {
  EXPECT_THAT(expanded(" {include: [{x: 1}, {a: 2}], exclude: [{a: 2}], a: [1, 2]}"), ElementsAre("a=1 x=1", "a=2"));
}

TEST(Expansion, IncludesAloneAreNeitherMergedNorDeduplicated) {
  EXPECT_THAT(expanded(" {include: [{a: 1}, {b: 2}, {a: 1}]}"), ElementsAre("a=1", "b=2", "a=1"));
}

TEST(Expansion, IgnoresCaseButNeverComparesAsNumbers) {
  EXPECT_THAT(expanded(" {type: [Debug, Release], exclude: [{TYPE: debug}], include: [{type: RELEASE, lto: on}]}"),
              ElementsAre("type=Release lto=on"));
  EXPECT_THAT(expanded(" {toolkit: [12.1, 12.10], exclude: [{toolkit: 12.1}]}"), ElementsAre("toolkit=12.10"));
}

/// A random matrix, and GitHub's rules for it, written without the code under test.
class Model {
 public:
  explicit Model(unsigned seed) : random_(seed) {
    Strings keys{"a", "b", "c", "d"};
    std::ranges::shuffle(keys, random_);
    keys.resize(below(5));
    for (const auto& key : keys) {
      Strings values{"1", "2", "3"};
      std::ranges::shuffle(values, random_);
      values.resize(1 + below(3));
      axes_.emplace_back(key, values);
    }
    for (auto count = keys.empty() ? 0 : below(4); count > 0; --count) excludes_.push_back(entry_of(keys));
    keys.insert(keys.end(), {"x", "y"});
    for (auto count = below(5); count > 0; --count) includes_.push_back(entry_of(keys));
  }

  std::string text() const {
    Strings parts{"include: " + text_of(includes_), "exclude: " + text_of(excludes_)};
    for (const auto& [key, values] : axes_) parts.push_back(formatted("{}: [{}]", key, join(values, ", ")));
    return "matrix:\n  " + join(parts, "\n  ");
  }

  std::vector<Values> cells() const {
    std::vector<Values> base;
    if (!axes_.empty()) add_rows({}, base);
    auto cells = base;
    for (const auto& include : includes_) {
      bool has_matched = false;
      for (std::size_t i = 0; i < base.size(); ++i) {
        if (conflicts(include, base[i])) continue;
        for (const auto& [key, value] : include) cells[i][key] = value;
        has_matched = true;
      }
      if (!has_matched) cells.push_back(include);
    }
    return cells;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  Values entry_of(const Strings& keys) {
    Values entry;
    for (auto count = 1 + below(3); count > 0; --count) entry[keys[below(keys.size())]] = std::to_string(1 + below(4));
    return entry;
  }

  static std::string text_of(const std::vector<Values>& entries) {
    std::string text;
    for (const auto& entry : entries) {
      text += "{";
      for (const auto& [key, value] : entry) text += formatted("{}: {}, ", key, value);
      text += "}, ";
    }
    return "[" + text + "]";
  }

  static bool conflicts(const Values& entry, const Values& row) {
    return std::ranges::any_of(
        entry, [&](const auto& pair) { return row.contains(pair.first) && row.at(pair.first) != pair.second; });
  }

  void add_rows(const Values& row, std::vector<Values>& rows) const {
    if (row.size() == axes_.size()) {
      if (std::ranges::all_of(excludes_, [&](const Values& entry) { return conflicts(entry, row); })) {
        rows.push_back(row);
      }
      return;
    }
    const auto& [key, values] = axes_[row.size()];
    for (const auto& value : values) {
      auto longer = row;
      longer[key] = value;
      add_rows(longer, rows);
    }
  }

  std::mt19937 random_;
  std::vector<std::pair<std::string, Strings>> axes_;
  std::vector<Values> excludes_;
  std::vector<Values> includes_;
};

TEST(Expansion, AgreesWithAModelOfGitHubsRules) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const Model model(seed);
    SCOPED_TRACE(formatted("seed {}\n{}", seed, model.text()));
    if (model.cells().empty()) {
      ASSERT_THAT(input_error_of([&] { parse_matrix(model.text(), "m.yml"); }), HasSubstr("no cell is left"));
      continue;
    }
    const auto matrix = parse_matrix(model.text(), "m.yml");
    ASSERT_EQ(matrix.cells, model.cells());
    ASSERT_EQ(parse_matrix(matrix.canonical_text, "m.json").cells, matrix.cells);
  }
}

}  // namespace
}  // namespace archgrid::test

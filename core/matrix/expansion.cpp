#include "core/matrix/expansion.hpp"

#include <set>

#include "core/base/format.hpp"

namespace archgrid {

namespace {

struct Axis {
  std::string key;
  Strings values;
};

/// Any key can be a user's option, so a near miss is only a warning; but left unsaid, it would test the wrong thing.
void warn_of_misspelling(const Node& entry, const Strings& likely_keys, Strings& warnings) {
  const auto meant = nearest_word(entry.key, likely_keys, entry.key.size() > 5 ? 2 : 1);
  if (!meant || contains(reserved_cell_keys(), lowercase(entry.key))) return;
  try {
    for (const Node& item : entry.one_or_many()) canonical_value(*meant, item.text());
  } catch (const InputError&) {
    return;
  }
  warnings.push_back(
      formatted("{}: '{}' is taken as an option of yours; did you mean '{}'?", entry.line, entry.key, *meant));
}

void hint_at_version(const Node& entry, const CellKeys& keys, Strings& warnings) {
  const auto key = lowercase(entry.key);
  if (!contains(version_2_cell_keys(), key) || keys.is_reserved(key)) return;
  warnings.push_back(formatted("{}: '{}' is taken as an option of yours; with 'version: 2', it is archgrid's own key",
                               entry.line, entry.key));
}

Axis read_axis(const Node& node, CellKeys& keys) {
  const auto declared_before = keys.names().size();
  Axis axis{keys.declare(node)};
  if (keys.names().size() == declared_before) node.fail("duplicate key");
  if (node.kind == Node::Kind::nothing || node.items().empty()) node.fail("the axis is empty; give it a value or more");
  if (const auto meant = nearest_word(node.key, {"exclude", "include"}, 3);
      meant && node.items()[0].kind == Node::Kind::map) {
    node.fail(formatted("unknown key; did you mean '{}'?", *meant));
  }
  std::set<std::string> seen;
  for (const auto& item : node.items()) {
    axis.values.push_back(keys.read_cell_value(axis.key, item));
    if (!seen.insert(axis.values.back()).second) item.fail(formatted("'{}' is listed twice", axis.values.back()));
  }
  return axis;
}

std::vector<Values> product_of(const std::vector<Axis>& axes, const Node& matrix) {
  if (axes.empty()) return {};
  double count = 1;
  for (const auto& axis : axes) count *= static_cast<double>(axis.values.size());
  if (count > max_cells) matrix.fail(formatted("the axes make {:.0f} cells; the limit is 10,000", count));
  std::vector<Values> rows(static_cast<std::size_t>(count));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    auto remainder = row;
    for (auto axis = axes.size(); axis-- > 0; remainder /= axes[axis].values.size()) {
      rows[row][axes[axis].key] = axes[axis].values[remainder % axes[axis].values.size()];
    }
  }
  return rows;
}

const std::vector<Node>& rules_of(const Node& matrix, const char* key, std::size_t row_count) {
  static const std::vector<Node> none;
  const Node* rules = matrix.find(key);
  if (rules == nullptr) return none;
  if (rules->items().size() > max_cells || rules->items().size() * row_count > 1000 * max_cells) {
    rules->fail("too many entries; the limit is 10,000, and 10 million for entries times cells");
  }
  return rules->items();
}

void apply_excludes(const Node& matrix, Expansion& expansion) {
  const auto all_rows = expansion.cells;
  for (const auto& entry : rules_of(matrix, "exclude", all_rows.size())) {
    const auto filter = expansion.keys.read_filter(entry);
    try {
      require_a_match(filter, all_rows);
    } catch (const InputError& error) {
      expansion.warnings.push_back(formatted("{}: this exclude removes nothing: {}", entry.line, error.what()));
    }
    std::erase_if(expansion.cells, [&](const Values& row) { return matches(filter, row); });
  }
}

void apply_includes(const Node& matrix, Expansion& expansion) {
  const auto axis_keys = expansion.keys.names();
  Strings likely_keys{"arch", "toolkit", "driver", "gpu", "needs"};
  for (const auto& key : axis_keys) {
    if (key.size() > 4) likely_keys.push_back(key);  // short names are near each other by chance
  }
  std::vector<Values> appended;
  for (const auto& entry : rules_of(matrix, "include", expansion.cells.size())) {
    for (const auto& pair : entry.entries()) {
      const auto declared_before = expansion.keys.names().size();
      expansion.keys.declare(pair);
      if (expansion.keys.names().size() == declared_before) continue;
      warn_of_misspelling(pair, likely_keys, expansion.warnings);
      hint_at_version(pair, expansion.keys, expansion.warnings);
    }
    const auto values = expansion.keys.read_filter(entry);
    Values selector;
    Values extras;
    for (const auto& pair : values) (contains(axis_keys, pair.first) ? selector : extras).insert(pair);
    bool has_matched = false;
    for (auto& row : expansion.cells) {
      if (!matches(selector, row)) continue;
      has_matched = true;
      for (const auto& [key, value] : extras) row[key] = value;
    }
    if (!has_matched) appended.push_back(values);
  }
  expansion.cells.insert(expansion.cells.end(), appended.begin(), appended.end());
}

}  // namespace

Expansion expand(const Node& matrix, int version) {
  Expansion expansion{CellKeys(version)};
  Strings absent_keys{"arch", "toolkit", "driver", "gpu"};
  std::erase_if(absent_keys, [&](const std::string& key) { return matrix.find(key) != nullptr; });
  std::vector<Axis> axes;
  for (const auto& entry : matrix.entries()) {
    if (entry.key == "exclude" || entry.key == "include") continue;
    axes.push_back(read_axis(entry, expansion.keys));
    warn_of_misspelling(entry, absent_keys, expansion.warnings);
    hint_at_version(entry, expansion.keys, expansion.warnings);
  }
  expansion.cells = product_of(axes, matrix);
  apply_excludes(matrix, expansion);
  apply_includes(matrix, expansion);
  if (expansion.cells.empty()) matrix.fail("no cell is left; add an axis, or exclude less");
  if (expansion.cells.size() > max_cells)
    matrix.fail(formatted("{} cells; the limit is 10,000", expansion.cells.size()));
  return expansion;
}

void require_a_match(const Values& filter, const std::vector<Values>& cells) {
  const auto has_match = [&](const Values& wanted) {
    return std::ranges::any_of(cells, [&](const Values& cell) { return matches(wanted, cell); });
  };
  if (has_match(filter)) return;
  for (const auto& [key, value] : filter) {
    if (has_match({{key, value}})) continue;
    Strings present;
    for (const auto& cell : cells) {
      if (present.size() < 20 && cell.contains(key) && !contains(present, cell.at(key)))
        present.push_back(cell.at(key));
    }
    throw InputError(formatted("no cell has {}={}; the matrix has {}", key, value, join(present, ", ")));
  }
  throw InputError("no cell has " + describe(filter));
}

}  // namespace archgrid

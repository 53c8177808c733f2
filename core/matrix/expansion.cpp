#include "core/matrix/expansion.hpp"

#include <algorithm>
#include <set>

#include "core/base/format.hpp"

namespace archgrid {

namespace {

struct Axis {
  std::string key;
  std::vector<Values> values;  // each has the axis's key, or a map's KEY.NAME for each of its entries
};

/// Whether `name` is the key, or stands for an entry of its map.
bool is_under_key(const std::string& name, const std::string& key) {
  return lowercase(name + ".").starts_with(lowercase(key + "."));
}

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

Values read_axis_value(const std::string& axis_key, Node item, CellKeys& keys) {
  item.key = axis_key;
  Values values;
  for (const auto& leaf : keys.flattened(item)) {
    const auto key = keys.declare(leaf);
    if (!values.emplace(key, keys.read_cell_value(key, leaf)).second) leaf.fail("duplicate key");
  }
  return values;
}

Axis read_axis(const Node& node, CellKeys& keys) {
  if (std::ranges::any_of(keys.names(), [&](const std::string& name) { return is_under_key(name, node.key); }))
    node.fail("duplicate key");
  if (node.kind == Node::Kind::nothing || node.items().empty()) node.fail("the axis is empty; give it a value or more");
  const bool has_maps = node.items()[0].kind == Node::Kind::map;
  if (const auto meant = nearest_word(node.key, {"exclude", "include"}); meant && has_maps)
    node.fail(formatted("unknown key; did you mean '{}'?", *meant));
  if (!has_maps) keys.declare(node);
  Axis axis{node.key};
  std::set<Values> seen;
  for (const auto& item : node.items()) {
    const auto& values = axis.values.emplace_back(read_axis_value(node.key, item, keys));
    if (!seen.insert(values).second)
      item.fail(formatted("'{}' is listed twice", has_maps ? describe(values) : values.begin()->second));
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
      const auto& values = axes[axis].values[remainder % axes[axis].values.size()];
      rows[row].insert(values.begin(), values.end());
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
  if (matrix.find("exclude") == nullptr) return;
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

void declare_included_keys(const Node& entry, const Strings& likely_keys, Expansion& expansion) {
  for (const auto& pair : entry.entries()) {
    for (const auto& leaf : expansion.keys.flattened(pair)) {
      const auto declared_before = expansion.keys.names().size();
      expansion.keys.declare(leaf);
      if (expansion.keys.names().size() == declared_before || leaf.key != pair.key) continue;
      warn_of_misspelling(leaf, likely_keys, expansion.warnings);
      hint_at_version(leaf, expansion.keys, expansion.warnings);
    }
  }
}

/// As on GitHub, a later entry's map takes the place of an earlier one's, and is not merged with it.
Strings keys_replaced_by(const Node& entry, const Strings& names, const Values& extras) {
  Strings replaced;
  for (const auto& pair : entry.entries()) {
    const auto is_its = [&](const std::string& name) { return is_under_key(name, pair.key); };
    if (std::ranges::none_of(extras, is_its, &Values::value_type::first)) continue;
    for (const auto& name : names) {
      if (is_its(name) && !extras.contains(name)) replaced.push_back(name);
    }
  }
  return replaced;
}

void apply_includes(const Node& matrix, const std::vector<Axis>& axes, Expansion& expansion) {
  Strings likely_keys{"arch", "toolkit", "driver", "gpu", "needs"};
  for (const auto& key : expansion.keys.names()) {
    if (key.size() > 4) likely_keys.push_back(key);  // short names are near each other by chance
  }
  const auto is_of_axis = [&](const std::string& name) {
    return std::ranges::any_of(axes, [&](const Axis& axis) { return is_under_key(name, axis.key); });
  };
  std::vector<Values> appended;
  for (const auto& entry : rules_of(matrix, "include", expansion.cells.size())) {
    declare_included_keys(entry, likely_keys, expansion);
    const auto values = expansion.keys.read_filter(entry);
    Values selector;
    Values extras;
    for (const auto& pair : values) (is_of_axis(pair.first) ? selector : extras).insert(pair);
    const auto replaced = keys_replaced_by(entry, expansion.keys.names(), extras);
    bool has_matched = false;
    for (auto& row : expansion.cells) {
      if (!matches(selector, row)) continue;
      has_matched = true;
      for (const auto& key : replaced) row.erase(key);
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
  apply_includes(matrix, axes, expansion);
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

#include "server/pages/chart.hpp"

#include <cmath>
#include <limits>
#include <utility>
#include "core/base/json.hpp"
#include "core/base/numbers.hpp"
#include "core/cuda/card_names.hpp"
#include "core/display/cell_names.hpp"

namespace archgrid {
namespace {

constexpr std::size_t line_styles = 8;  // as in style.css
constexpr std::size_t max_chart_marks = 9;

std::string percent(double place) { return formatted("{:.2f}", place); }

class ChartScale {
 public:
  explicit ChartScale(const SeriesView& view) : run_count_(static_cast<double>(view.runs.size())) {
    for (const auto& line : view.lines) {
      for (const auto& point : line.points) {
        include(point.value);
        if (!point.baseline) continue;
        include(point.baseline->level * point.baseline->noise_factor());
        include(point.baseline->level / point.baseline->noise_factor());
      }
    }
    if (lowest_ > highest_) lowest_ = highest_ = 0;
  }

  double x(std::size_t run_index) const { return 100 * (static_cast<double>(run_index) + 0.5) / run_count_; }

  /// What is not finite stands at an edge.
  double y(double value) const {
    if (!std::isfinite(value)) return value < 0 ? 98 : 2;
    // Halves, as the span of two doubles may be too large for one.
    const double half_span = highest_ / 2 - lowest_ / 2;
    return half_span == 0 ? 50 : 94 - 82 * ((value / 2 - lowest_ / 2) / half_span);
  }

  /// With enough digits to tell them apart.
  Json ticks(const std::string& unit) const {
    const bool is_flat = lowest_ == highest_;
    const int digits = is_flat ? 15 : std::clamp(first_differing_digit(lowest_, highest_) + 2, 3, 17);
    auto ticks = Json::array();
    for (const double value :
         is_flat ? std::vector{lowest_} : std::vector{lowest_, lowest_ / 2 + highest_ / 2, highest_}) {
      ticks.push_back({{"y", percent(y(value))}, {"text", describe_value(rounded(value, digits), unit)}});
    }
    return ticks;
  }

 private:
  void include(double value) {
    if (!std::isfinite(value)) return;
    lowest_ = std::min(lowest_, value);
    highest_ = std::max(highest_, value);
  }

  double run_count_;
  double lowest_ = std::numeric_limits<double>::infinity();
  double highest_ = -std::numeric_limits<double>::infinity();
};

/// A closed path for each stretch of points that have a baseline.
std::string band_path(const SeriesLine& line, const ChartScale& scale) {
  std::string path;
  std::string upper;
  std::string lower;
  const auto close = [&] {
    if (!upper.empty()) path += formatted("M{}{}Z", std::exchange(upper, {}), std::exchange(lower, {}));
  };
  for (const auto& point : line.points) {
    if (!point.baseline) {
      close();
      continue;
    }
    const double x = scale.x(point.run_index);
    const auto& baseline = *point.baseline;
    upper += formatted("{:.2f},{:.2f} ", x, scale.y(baseline.level * baseline.noise_factor()));
    lower.insert(0, formatted("{:.2f},{:.2f} ", x, scale.y(baseline.level / baseline.noise_factor())));
  }
  close();
  return path;
}

Json line_part(const SeriesLine& line, const ChartScale& scale, const SeriesView& view) {
  std::string points;
  std::string dots;
  auto alarms = Json::array();
  for (const auto& point : line.points) {
    const double x = scale.x(point.run_index);
    const double y = scale.y(point.value);
    if (std::isfinite(point.value)) {
      points += formatted("{:.2f},{:.2f} ", x, y);
      dots += formatted("M{:.2f},{:.2f}h0", x, y);
    }
    if (point.is_slower || !std::isfinite(point.value)) alarms.push_back({{"x", percent(x)}, {"y", percent(y)}});
  }
  const auto& latest = line.points.back();
  return {
      {"points", points},
      {"dots", dots},
      {"band", band_path(line, scale)},
      {"alarms", alarms},
      {"latest", view.is_timing ? describe_timing(latest.value, view.unit) : describe_value(latest.value, view.unit)},
      {"cell_id", latest.cell_id},
      {"is_slower", latest.is_slower}};
}

/// The latest few runs in which something around the code has changed.
Json marks_part(const SeriesView& view, const ChartScale& scale) {
  std::map<std::size_t, Strings> changes;
  for (const auto& line : view.lines) {
    for (const auto& point : line.points) {
      for (const auto& change : point.changes) {
        const auto text = formatted("{}: {}", common_card_name(line.measured_on), change);
        if (auto& texts = changes[point.run_index]; !contains(texts, text)) texts.push_back(text);
      }
    }
  }
  while (changes.size() > max_chart_marks) changes.erase(changes.begin());
  auto marks = Json::array();
  for (const auto& [index, texts] : changes) {
    marks.push_back({{"x", percent((scale.x(index) + scale.x(std::max<std::size_t>(index, 1) - 1)) / 2)},
                     {"number", marks.size() + 1},
                     {"digest", view.runs[index].digest.substr(0, 12)},
                     {"text", join(texts, " ")}});
  }
  return marks;
}

}  // namespace

Strings line_labels(const SeriesView& view, const Strings& keys) {
  const auto shared = shared_values(view.lines, &SeriesLine::values);
  Strings labels;
  for (const auto& line : view.lines) {
    auto values = line.values;
    std::erase_if(values, [&](const auto& entry) { return value_of(shared, entry.first) == entry.second; });
    labels.push_back(common_card_name(line.measured_on) +
                     (values.empty() ? "" : " · " + join(value_phrases(values, keys), ", ")));
  }
  return labels;
}

Json chart_part(const SeriesView& view, const Strings& keys) {
  if (view.lines.empty()) return {};
  const ChartScale scale(view);
  const auto labels = line_labels(view, keys);
  auto lines = Json::array();
  for (std::size_t index = 0; index < view.lines.size(); ++index) {
    auto& line = lines.emplace_back(line_part(view.lines[index], scale, view));
    line["label"] = labels[index];
    line["style"] = index % line_styles;
  }
  return {{"name", view.name},
          {"lines", std::move(lines)},
          {"ticks", scale.ticks(view.unit)},
          {"marks", marks_part(view, scale)},
          {"run_count", counted(std::ssize(view.runs), "run")},
          {"first_digest", view.runs.front().digest.substr(0, 8)},
          {"last_digest", view.runs.back().digest.substr(0, 8)}};
}

}  // namespace archgrid

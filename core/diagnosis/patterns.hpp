#pragma once

#include <re2/re2.h>
#include <re2/set.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/matrix/document.hpp"

namespace archgrid {

/// A file of core/diagnosis/data.
Node read_diagnosis_data(const std::string& file);

/// One of the data's patterns, or any of a list of them. docs/causes.md has their syntax. It is compiled at its first
/// use, as most are needed only for a failure. Safe for many threads.
class Pattern {
 public:
  enum class Case : std::uint8_t { ignored, kept };

  /// Without `node`, it is found nowhere.
  explicit Pattern(const Node* node = nullptr, Case letter_case = Case::ignored);

  bool is_in(std::string_view text) const;
  bool is_all_of(std::string_view text) const;
  /// Of all its repeats at the start. It must not match an empty text.
  std::size_t length_at_start_of(std::string_view text) const;

  struct Place {
    std::size_t offset = 0;
    std::string capture;  // the last that is not empty
  };
  /// `text` must hold the pattern.
  Place place_in(std::string_view text) const;

  /// Empty if it is found nowhere.
  const std::string& regex() const { return regex_; }

  /// Throws std::logic_error if it is not a valid one.
  const RE2& compiled() const;

 private:
  struct Compiled {
    std::once_flag once;
    std::unique_ptr<RE2> regex;
  };

  std::string regex_;
  Case case_;
  std::unique_ptr<Compiled> compiled_ = std::make_unique<Compiled>();
};

/// Tries many patterns in one pass over a line.
class PatternSet {
 public:
  PatternSet();
  void add(const Pattern& pattern);
  /// After the last `add`.
  void compile();

  /// The positions of those found, in the order of their adding.
  std::vector<int> found_in(std::string_view text) const;

 private:
  RE2::Set set_;
};

}  // namespace archgrid

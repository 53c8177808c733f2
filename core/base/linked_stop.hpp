#pragma once

#include <functional>
#include <list>
#include <stop_token>

namespace archgrid {

/// A stop source that also follows other tokens.
class LinkedStop {
 public:
  LinkedStop(std::initializer_list<std::stop_token> tokens) {
    for (const auto& token : tokens) links_.emplace_back(token, [this] { request(); });
  }

  void request() { source_.request_stop(); }
  bool is_requested() const { return source_.stop_requested(); }
  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::list<std::stop_callback<std::function<void()>>> links_;
};

}  // namespace archgrid

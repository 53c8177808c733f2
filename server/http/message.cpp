#include "server/http/message.hpp"

#include <cctype>

#include "core/base/errors.hpp"
#include "core/base/url.hpp"
#include "server/base/refusal.hpp"

namespace archgrid {

std::string Request::text(const std::string& name) const {
  const auto value = parameters.find(name);
  return value == parameters.end() ? "" : value->second;
}

std::int64_t Request::number(const std::string& name, std::int64_t fallback, std::int64_t maximum) const {
  if (text(name).empty()) return fallback;
  const auto value = parse_integer(text(name)).value_or(-1);
  if (value < 0 || value > maximum)
    throw InputError(formatted("{}: expected a whole number from 0 to {}", name, maximum));
  return value;
}

Milliseconds Request::patience(const ServerSettings& settings) const {
  // An agent is heard only at the start of a poll, so polls are much shorter than a lease.
  return std::min({Milliseconds(number("wait_ms")), settings.lease / 3, Milliseconds(30'000)});
}

Page Request::page(std::int64_t default_limit, std::int64_t max_limit) const {
  if (number("limit", 1) == 0) throw InputError("limit: a page holds at least one item");
  return {number("offset", 0, 10'000'000), number("limit", default_limit, max_limit)};
}

std::string Request::target_with(const std::string& name, const std::string& value) const {
  auto query = parameters;
  query.erase("id");
  query[name] = value;
  return with_query(path, {query.begin(), query.end()});
}

std::int64_t Request::id() const {
  if (const auto value = parse_integer(text("id"))) return *value;
  throw Refusal(404, formatted("'{}' is not an id; ids are numbers", shortened(text("id"), 40)));
}

Request parse_target(std::string_view target) {
  const auto question = std::min(target.find('?'), target.size());
  return {.path = std::string(target.substr(0, question)),
          .parameters = parse_query(target.substr(std::min(question + 1, target.size())))};
}

Response json_response(std::string encoded, unsigned status) {
  return {status, "application/json", std::move(encoded) + "\n"};
}

}  // namespace archgrid

#include "core/base/url.hpp"

#include <re2/re2.h>

#include <boost/url/encode.hpp>
#include <boost/url/params_view.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "core/base/strings.hpp"

namespace archgrid {
namespace {

namespace urls = boost::urls;

/// Boost.URL takes nothing else. The escapes that are there already stay as they are.
std::string with_all_escapes(std::string_view text, const urls::grammar::lut_chars& allowed) {
  static const RE2 escaped_twice("%25([[:xdigit:]]{2})");
  auto escaped = urls::encode(text, allowed);
  RE2::GlobalReplace(&escaped, escaped_twice, R"(%\1)");
  return escaped;
}

}  // namespace

UrlParameters parse_query(std::string_view query) {
  const auto escaped = with_all_escapes(query, urls::pchars + "/?");
  UrlParameters parameters;
  for (auto parameter : urls::params_view(escaped, urls::encoding_opts(true)))
    parameters[parameter.key] = std::move(parameter.value);
  parameters.erase("");
  return parameters;
}

std::string with_query(const std::string& path, const std::vector<std::pair<std::string, std::string>>& parameters) {
  auto target = path;
  for (const auto& [name, value] : parameters) {
    if (value.empty()) continue;
    target += contains(target, '?') ? '&' : '?';
    target += percent_encode(name) + "=" + percent_encode(value);
  }
  return target;
}

std::string percent_encode(std::string_view text) { return urls::encode(text, urls::unreserved_chars); }

std::string percent_decode(std::string_view text) {
  return urls::pct_string_view(with_all_escapes(text, urls::pchars)).decode();
}

}  // namespace archgrid

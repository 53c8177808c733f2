#include "core/results/xml_encoding.hpp"

#include <iconv.h>
#include <re2/re2.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"

namespace archgrid {

std::optional<std::string> recoded_as_utf8(std::string_view xml) {
  static const RE2 declaration(R"(^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]{1,40})["'])", RE2::Latin1);
  static const RE2 read_as_it_is(R"((?i)utf.*|ucs.*|(us-)?ascii|iso-8859-1|latin1)");
  std::string encoding;
  if (!RE2::PartialMatch({xml.data(), xml.size()}, declaration, &encoding) || RE2::FullMatch(encoding, read_as_it_is))
    return std::nullopt;
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw InputError(formatted("its encoding, {}, is not known here; have it written in UTF-8", encoding));
  const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, iconv_close);

  std::string text;
  std::array<char, 65536> block;
  auto* input = const_cast<char*>(xml.data());
  for (auto bytes_left = xml.size(); bytes_left > 0;) {
    auto* output = block.data();
    auto room = block.size();
    const bool is_stuck = iconv(opened, &input, &bytes_left, &output, &room) == SIZE_MAX && errno != E2BIG;
    text.append(block.data(), output);
    if (!is_stuck) continue;
    text += "\uFFFD";
    ++input;
    --bytes_left;
  }
  return text;
}

}  // namespace archgrid

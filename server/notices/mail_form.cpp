#include "server/notices/mail_form.hpp"

#include <re2/re2.h>
#include <cctype>
#include "core/base/format.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {
namespace {

/// Quoted-printable, as RFC 2045 has it.
std::string mail_body(std::string_view text) {
  constexpr std::size_t max_line = 75;
  std::string encoded;
  std::size_t column = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const auto byte = static_cast<unsigned char>(text[index]);
    if (byte == '\n') {
      encoded += "\r\n";
      column = 0;
      continue;
    }
    const bool is_plain =
        byte == ' ' ? !text.substr(index + 1).starts_with('\n') : byte > ' ' && byte <= '~' && byte != '=';
    const auto piece = is_plain ? std::string(1, text[index]) : formatted("={:02X}", byte);
    if (column + piece.size() > max_line) {
      encoded += "=\r\n";
      column = 0;
    }
    encoded += piece;
    column += piece.size();
  }
  return encoded;
}

/// As it is if nothing in it could be taken for an encoded word, and else as those of RFC 2047.
std::string header_text(const std::string& text) {
  static const RE2 plain(R"([ -<>-~]*(=[ -<>@-~][ -<>-~]*)*)");
  static const RE2 few_characters(R"((?s)([\x00-\x7f]{1,18}|.{1,4}))");
  if (RE2::FullMatch(text, plain)) return text;
  Strings words;
  re2::StringPiece rest(text);
  for (std::string piece; RE2::Consume(&rest, few_characters, &piece);) {
    std::string word;
    for (const unsigned char byte : piece)
      word += std::isalnum(byte) != 0 ? std::string(1, static_cast<char>(byte)) : formatted("={:02X}", byte);
    words.push_back(formatted("=?utf-8?Q?{}?=", word));
  }
  return join(words, "\r\n ");
}

}  // namespace

std::string mail_of(const Notice& notice, const std::string& link, const std::string& from, const std::string& to) {
  const Strings headers{formatted("From: archgrid <{}>", from),
                        "To: " + to,
                        "Subject: " + header_text(notice.title),
                        "Date: " + utc_text(notice.updated_at_ms, "%a, %d %b %Y %T +0000"),
                        formatted("Message-ID: <{}{}>", notice.token, from.substr(from.find('@'))),
                        "Auto-Submitted: auto-generated",
                        "MIME-Version: 1.0",
                        "Content-Type: text/plain; charset=utf-8",
                        "Content-Transfer-Encoding: quoted-printable"};
  return join(headers, "\r\n") + "\r\n\r\n" + mail_body(formatted("{}\n\n{}\n", notice.body, link));
}

}  // namespace archgrid

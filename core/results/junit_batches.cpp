#include "core/results/junit_batches.hpp"

#include <optional>

#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/strings.hpp"

namespace archgrid {
namespace {

struct Markup {
  enum class Kind : std::uint8_t { opening, closing, empty_element, other };

  Kind kind = Kind::other;
  std::size_t end = 0;
};

/// What starts with the '<' at `start`. Nothing if it is cut short, or is a DOCTYPE, whose rules are its own.
std::optional<Markup> markup_at(std::string_view xml, std::size_t start) {
  const auto rest = xml.substr(start);
  for (const auto& [opener, closer] :
       {std::pair<std::string_view, std::string_view>{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}}) {
    if (!rest.starts_with(opener)) continue;
    const auto end = rest.find(closer, opener.size());
    if (end == std::string_view::npos) return std::nullopt;
    return Markup{Markup::Kind::other, start + end + closer.size()};
  }
  if (rest.starts_with("<!")) return std::nullopt;
  char quote = 0;
  for (std::size_t i = 1; i < rest.size(); ++i) {
    if (quote != 0) {
      if (rest[i] == quote) quote = 0;
    } else if (rest[i] == '"' || rest[i] == '\'') {
      quote = rest[i];
    } else if (rest[i] == '>') {
      if (rest[1] == '/') return Markup{Markup::Kind::closing, start + i + 1};
      return Markup{rest[i - 1] == '/' ? Markup::Kind::empty_element : Markup::Kind::opening, start + i + 1};
    }
  }
  return std::nullopt;
}

bool starts_case(std::string_view tag) {
  constexpr std::string_view opener = "<testcase";
  return tag.starts_with(opener) && std::string_view(" \t\r\n/>").find(tag[opener.size()]) != std::string_view::npos;
}

}  // namespace

JunitBatches::JunitBatches(std::string_view xml, std::size_t batch_bytes) : xml_(xml) {
  // The parser ends at a zero byte, and UTF-16 is full of them.
  if (xml.size() <= batch_bytes || xml.find('\0') != std::string_view::npos) return;
  std::int64_t depth = 0;
  std::int64_t case_depth = 0;  // zero outside of a case
  std::size_t case_start = 0;
  for (auto start = xml.find('<'); start != std::string_view::npos;) {
    const auto markup = markup_at(xml, start);
    if (!markup) break;
    if (case_depth == 0 && depth > 0 && starts_case(xml.substr(start, markup->end - start))) {
      case_depth = depth;
      case_start = start;
    }
    if (markup->kind == Markup::Kind::opening) ++depth;
    if (markup->kind == Markup::Kind::closing) --depth;
    if (case_depth > 0 && depth == case_depth) {
      add_case(case_start, markup->end, batch_bytes);
      case_depth = 0;
    }
    start = xml.find('<', markup->end);
  }

  stand_in_name_ = "batch-" + random_hex(8);
  std::size_t copied = 0;
  for (auto& batch : batches_) {
    outline_ += xml.substr(copied, offset_in_file(batch) - copied);
    outline_ += formatted("<{} index='{}'/>", stand_in_name_, &batch - batches_.data());
    batch.stand_in_end = outline_.size();
    copied = offset_in_file(batch) + batch.xml.size();
  }
  if (!batches_.empty()) outline_ += xml.substr(copied);
}

void JunitBatches::add_case(std::size_t start, std::size_t end, std::size_t batch_bytes) {
  if (!batches_.empty() && batches_.back().xml.size() < batch_bytes) {
    auto& last = batches_.back();
    const auto last_start = offset_in_file(last);
    if (xml_.find_first_not_of(" \t\r\n", last_start + last.xml.size()) == start) {
      last.xml = xml_.substr(last_start, end - last_start);
      ++last.case_count;
      return;
    }
  }
  batches_.push_back({xml_.substr(start, end - start), 1});
}

std::size_t JunitBatches::case_count() const {
  std::size_t count = 0;
  for (const auto& batch : batches_) count += batch.case_count;
  return count;
}

std::size_t JunitBatches::offset_in_file(std::size_t offset_in_outline) const {
  auto offset = offset_in_outline;
  for (const auto& batch : batches_) {
    if (batch.stand_in_end > offset_in_outline + 1) break;  // a stand-in ends on the last byte of its batch
    offset = offset_in_file(batch) + batch.xml.size() + offset_in_outline - batch.stand_in_end;
  }
  return offset;
}

}  // namespace archgrid

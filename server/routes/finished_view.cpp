#include "server/routes/finished_view.hpp"

#include <re2/re2.h>
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <utility>

#include "core/base/digest.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

constexpr std::size_t least_gzipped_bytes = 32 << 10;

std::string gzipped(std::string_view text) {
  constexpr int gzip_window = 16 + MAX_WBITS;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, deflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  std::string packed;
  std::array<char, 16 << 10> block{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = deflate(&stream, Z_FINISH);
    if (status != Z_OK && status != Z_STREAM_END) throw std::runtime_error("cannot compress the page");
    packed.append(block.data(), block.size() - stream.avail_out);
  }
  return packed;
}

}  // namespace

FinishedView::Wishes::Wishes(const Request& request) : known_etags(request.header("if-none-match")) {
  static const RE2 gzip(R"((?i)(^|,)\s*gzip\s*($|,|;\s*q=(1|0\.0*[1-9])))");
  // Another site could learn of a private page from how well its own words compress with it.
  takes_gzip = !request.is_from_other_site && RE2::PartialMatch(request.header("accept-encoding"), gzip);
}

FinishedView::FinishedView(Response response) : response_(std::move(response)) {
  response_.shared_body = std::make_shared<const std::string>(std::exchange(response_.body, {}));
  if (!is_success()) return;
  const auto& body = *response_.shared_body;
  response_.etag = formatted("W/\"{}\"", sha256_hex(body).substr(0, 32));
  if (body.size() >= least_gzipped_bytes && response_.content_type.starts_with("text/html"))
    gzipped_ = std::make_shared<const std::string>(gzipped(body));
}

Response FinishedView::response_for(const Wishes& wishes) const {
  auto response = response_;
  if (is_success() && wishes.known_etags.find(response.etag.substr(2)) != std::string::npos) {
    response.status = 304;
    response.shared_body.reset();
  } else if (gzipped_ && wishes.takes_gzip) {
    response.shared_body = gzipped_;
    response.is_gzipped = true;
  }
  return response;
}

}  // namespace archgrid

#pragma once

#include <poll.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <memory>
#include <optional>

#include "core/base/waiting.hpp"

namespace archgrid {

/// A connection, with or without TLS, as the one type of stream that Beast is compiled for. Only transport.cpp
/// includes this. Make it with make_shared.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  using Socket = boost::asio::ip::tcp::socket;
  using Tls = boost::asio::ssl::stream<Socket&>;
  using executor_type = Socket::executor_type;  // NOLINT(readability-identifier-naming): Asio's own name

  explicit Stream(Socket accepted) : socket(std::move(accepted)) {}

  executor_type get_executor() { return socket.get_executor(); }

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {  // NOLINT(misc-no-recursion): it only starts
    tls ? tls->async_read_some(buffers, std::forward<Handler>(handler))
        : socket.async_read_some(buffers, std::forward<Handler>(handler));
  }

  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {  // NOLINT(misc-no-recursion): it only starts
    tls ? tls->async_write_some(buffers, std::forward<Handler>(handler))
        : socket.async_write_some(buffers, std::forward<Handler>(handler));
  }

  /// Replaces any earlier limit. When time is up for input alone, the reason can still be sent.
  void limit_time(Milliseconds limit, Socket::shutdown_type ending) {
    has_timed_out = false;
    timer_.expires_after(limit);
    timer_.async_wait([stream = weak_from_this(), ending](boost::system::error_code error) {
      const auto self = stream.lock();
      if (error || !self || self->timer_.expiry() > SteadyClock::now()) return;
      self->has_timed_out = true;
      std::ignore = self->socket.shutdown(ending, error);
    });
  }

  bool has_hung_up() {
    pollfd watched{socket.native_handle(), POLLRDHUP, 0};
    return poll(&watched, 1, 0) > 0;
  }

  Socket socket;
  std::optional<Tls> tls;
  bool has_timed_out = false;
  std::shared_ptr<const void> viewer_seat;  // counts it among the viewers' connections

 private:
  boost::asio::steady_timer timer_{socket.get_executor()};
};

}  // namespace archgrid

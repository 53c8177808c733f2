#include "server/transport/transport.hpp"

#include <sys/resource.h>
#include <sys/socket.h>

#include <array>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <thread>

#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "server/routes/router.hpp"
#include "server/routes/view_cache.hpp"
#include "server/transport/certificate.hpp"
#include "server/transport/headers.hpp"
#include "server/transport/stream.hpp"

namespace archgrid {

// GCC 12 frees temporaries twice around co_await, so each statement has at most one, with named arguments.

namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::awaitable;
using asio::ip::tcp;
using boost::system::error_code;
using Parser = http::request_parser<http::string_body>;

constexpr std::chrono::seconds refusal_limit(2);
constexpr std::chrono::minutes transfer_limit(5);

auto into(error_code& error) { return asio::redirect_error(asio::use_awaitable, error); }

void log_failure(const std::exception_ptr& failure) {
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    log_warning(formatted("connection failed: {}", error.what()));
  }
}

tcp::endpoint resolve_listen_address(asio::io_context& io, const std::string& address) {
  const auto colon = address.rfind(':');
  const auto port = parse_integer(address.substr(colon + 1)).value_or(-1);
  if (port < 0 || port > 65535) throw InputError(formatted("--listen {}: expected HOST:PORT", address));
  auto host = colon == std::string::npos || colon == 0 ? "127.0.0.1" : address.substr(0, colon);
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  return *tcp::resolver(io).resolve(host, std::to_string(port)).begin();
}

RequestHeaders headers_of(const Parser& parser) {
  RequestHeaders headers;
  for (const auto& field : parser.get()) {
    auto& value = headers[lowercase(std::string(field.name_string()))];
    value += (value.empty() ? "" : ",") + std::string(field.value());
  }
  return headers;
}

std::string peer_of(const tcp::socket& socket) {
  constexpr std::string_view mapped_ipv4 = "::ffff:";
  error_code ignored;
  const auto address = socket.remote_endpoint(ignored).address().to_string();
  return address.substr(address.starts_with(mapped_ipv4) ? mapped_ipv4.size() : 0);
}

Response early_refusal(unsigned status, const std::string& reason) {
  return error_response({.path = "/api/"}, status, reason);
}

/// Leaves descriptors for the database, and for the connections that are being refused.
std::int64_t connections_that_fit(std::int64_t wanted) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 2 * wanted + 128));
  setrlimit(RLIMIT_NOFILE, &files);
  return std::min(wanted, static_cast<std::int64_t>(files.rlim_cur / 2) - 64);
}

awaitable<bool> send_file(Stream& stream, FileSlice file) {
  constexpr std::size_t block_bytes = 256 << 10;
  error_code error;
  for (std::int64_t offset = 0; offset < file.bytes && !error; offset += block_bytes) {
    const auto block = file.read(offset, block_bytes);
    const auto buffer = asio::buffer(block);
    stream.limit_time(transfer_limit, tcp::socket::shutdown_both);
    co_await asio::async_write(stream, buffer, into(error));
  }
  co_return !error;
}

/// Asio sends it in small pieces, so that the other connections have their turns in between.
awaitable<bool> send_shared(Stream& stream, std::shared_ptr<const std::string> body) {
  const auto buffer = asio::buffer(*body);
  error_code error;
  co_await asio::async_write(stream, buffer, into(error));
  co_return !error;
}

std::size_t body_bytes(const Response& response) {
  if (response.file) return response.file->bytes;
  return response.shared_body ? response.shared_body->size() : response.body.size();
}

awaitable<bool> send(Stream& stream, Response response, bool keep_alive, bool is_head) {
  http::response<http::string_body> message;
  message.result(response.status);
  message.keep_alive(keep_alive);
  for (const auto& [name, value] : headers_of(response)) message.set(name, value);
  if (response.status >= 200 && response.status != 204 && response.status != 304)
    message.content_length(body_bytes(response));
  if (!is_head) message.body() = std::move(response.body);
  error_code error;
  stream.limit_time(transfer_limit, tcp::socket::shutdown_both);
  co_await http::async_write(stream, message, into(error));
  bool is_sent = !error;
  if (error || is_head) co_return is_sent;
  if (response.file) is_sent = co_await send_file(stream, *response.file);
  if (response.shared_body) is_sent = co_await send_shared(stream, response.shared_body);
  co_return is_sent;
}

/// Closing with unread input would reset the connection, and the client might never see the reason.
awaitable<void> refuse(Stream& stream, Response response) {
  co_await send(stream, std::move(response), false, false);
  error_code error;
  std::ignore = stream.socket.shutdown(tcp::socket::shutdown_send, error);
  stream.limit_time(refusal_limit, tcp::socket::shutdown_both);
  std::vector<char> discarded(65536);
  const auto buffer = asio::buffer(discarded);
  while (!error && !stream.has_timed_out) co_await stream.socket.async_read_some(buffer, into(error));
}

/// False if the connection is of no further use.
awaitable<bool> start_tls(Stream& stream, Certificate& certificate) {
  constexpr char tls_handshake = 0x16;
  char first_byte = 0;
  const auto buffer = asio::buffer(&first_byte, 1);
  error_code error;
  co_await stream.socket.async_receive(buffer, tcp::socket::message_peek, into(error));
  if (error) co_return false;
  if (first_byte != tls_handshake) {
    auto refusal = early_refusal(400, "this server speaks TLS; use https://");
    co_await refuse(stream, std::move(refusal));
    co_return false;
  }
  auto& tls = stream.tls.emplace(stream.socket, certificate.new_session());
  co_await tls.async_handshake(asio::ssl::stream_base::server, into(error));
  co_return !error;
}

}  // namespace

class Transport::Engine {
 public:
  Engine(Context& context, ViewCache& views)
      : context_(context), views_(views), max_connections_(connections_that_fit(context.settings.max_connections)) {
    const auto& settings = context.settings;
    if (!settings.tls_certificate.empty() || !settings.tls_key.empty())
      certificate_.emplace(settings.tls_certificate, settings.tls_key);
    try {
      acceptor_ = tcp::acceptor(io_, resolve_listen_address(io_, context.settings.listen));
    } catch (const boost::system::system_error& error) {
      throw InputError(formatted("cannot listen on {}: {}; choose another with --listen", context.settings.listen,
                                 error.code().message()));
    }
    const auto endpoint = acceptor_.local_endpoint();
    const auto host = endpoint.address().is_unspecified() ? "127.0.0.1" : endpoint.address().to_string();
    url = formatted("{}://{}:{}", certificate_ ? "https" : "http",
                    host.find(':') == std::string::npos ? host : "[" + host + "]", endpoint.port());
    context.scheduler.changes.listener = [this](Topic topic) { asio::post(io_, [this, topic] { wake(topic); }); };
    asio::co_spawn(io_, accept_connections(), log_failure);
    thread_ = std::thread([this] { io_.run(); });
  }

  ~Engine() {
    io_.stop();
    thread_.join();
    for (auto& pool : pools_) pool.join();
    views_.stop();
    context_.scheduler.changes.listener = nullptr;
  }

  std::string url;

 private:
  using Done = std::function<void()>;

  /// It must not throw. It sees to it that `Done` is called, on any thread, and uses nothing of the request afterwards.
  using Work = std::function<void(const Done&)>;

  awaitable<void> accept_connections() {
    asio::steady_timer pause(io_);
    while (true) {
      error_code error;
      auto socket = co_await acceptor_.async_accept(into(error));
      if (error) {
        log_warning("cannot accept a connection: " + error.message());
        pause.expires_after(std::chrono::seconds(1));
        co_await pause.async_wait(into(error));
        continue;
      }
      if (context_.open_connections >= 2 * max_connections_ + 16) continue;  // even refusals have their limit
      std::ignore = socket.set_option(tcp::no_delay(true), error);
      const bool has_room = ++context_.open_connections <= max_connections_;
      asio::co_spawn(io_, serve(std::move(socket), has_room), [this](const std::exception_ptr& failure) {
        --context_.open_connections;
        log_failure(failure);
      });
    }
  }

  awaitable<void> serve(tcp::socket socket, bool has_room) {
    const auto stream = std::make_shared<Stream>(std::move(socket));
    stream->limit_time(has_room ? context_.settings.idle_limit : refusal_limit, tcp::socket::shutdown_both);
    bool is_open = true;
    if (certificate_) is_open = co_await start_tls(*stream, *certificate_);
    if (is_open && !has_room) {
      auto refusal = finished(
          early_refusal(503, formatted("the server is at its limit of {}", counted(max_connections_, "connection"))));
      co_await refuse(*stream, std::move(refusal));
      co_return;
    }
    boost::beast::flat_buffer buffer;
    while (is_open) is_open = co_await serve_one_request(*stream, buffer);
  }

  Response finished(Response response) {
    ++context_.responses.at(response.status / 100);
    if (!response.shared_body) add_path_prefix(response, context_.settings.path_prefix());
    return response;
  }

  /// A quarter of the connections is kept from those who only read.
  bool has_seat(Stream& stream, const Request& request, Traffic traffic) {
    const bool is_viewer = request.method != "POST" && (traffic == Traffic::views || traffic == Traffic::others);
    if (!is_viewer || stream.viewer_seat) return true;
    if (viewer_seats_.use_count() > max_connections_ - max_connections_ / 4) return false;
    stream.viewer_seat = viewer_seats_;
    return true;
  }

  /// Whether the connection stays open.
  awaitable<bool> serve_one_request(Stream& stream, boost::beast::flat_buffer& buffer) {
    const auto& settings = context_.settings;
    Parser parser;
    parser.header_limit(16 << 10);
    parser.body_limit(UINT64_MAX);  // the route's own limit follows
    error_code error;
    stream.limit_time(settings.idle_limit, tcp::socket::shutdown_receive);
    co_await http::async_read_header(stream, buffer, parser, into(error));
    if (error && !parser.got_some()) co_return false;

    Request request;
    std::variant<const Route*, Response> admission;
    if (error && stream.has_timed_out) {
      admission =
          early_refusal(408, formatted("the headers did not arrive within {} s", settings.idle_limit.count() / 1000));
    } else if (error) {
      admission = early_refusal(error == http::error::header_limit ? 431 : 400, "bad HTTP: " + error.message());
    } else {
      request = request_of(std::string(parser.get().method_string()), std::string(parser.get().target()),
                           headers_of(parser), peer_of(stream.socket), settings);
      stream.limit_time(transfer_limit, tcp::socket::shutdown_receive);
      const auto traffic = traffic_of(request);
      const Work decide = [&](const Done& done) {
        admission = admit(context_, request);
        done();
      };
      if (has_seat(stream, request, traffic)) {
        co_await on_handler_thread(traffic, decide);
      } else {
        admission = early_refusal(503, "the server has too many viewers; the other connections are kept for agents");
      }
    }
    if (const auto* route = std::get_if<const Route*>(&admission)) {
      auto refusal = co_await read_body(stream, buffer, parser, request, (*route)->body_limit);
      if (refusal) admission = std::move(*refusal);
    }
    if (std::holds_alternative<Response>(admission)) {
      auto refusal = finished(std::get<Response>(std::move(admission)));
      if (request.method == "HEAD") refusal.body.clear();
      co_await refuse(stream, std::move(refusal));
      co_return false;
    }

    const Route& route = *std::get<const Route*>(admission);
    auto response = co_await answer(stream, route, request);
    response = finished(std::move(response));
    const bool is_head = request.method == "HEAD";
    const bool is_sent = co_await send(stream, std::move(response), parser.keep_alive(), is_head);
    co_return is_sent&& parser.keep_alive();
  }

  /// Gives a refusal, or else moves the body into the request.
  static awaitable<std::optional<Response>> read_body(Stream& stream, boost::beast::flat_buffer& buffer, Parser& parser,
                                                      Request& request, std::size_t limit) {
    error_code error;
    if (parser.content_length().value_or(0) > limit) error = http::error::body_limit;
    if (!error && parser.get()[http::field::expect] == "100-continue") {
      Response go_on{100};
      co_await send(stream, std::move(go_on), true, false);
    }
    parser.body_limit(limit);
    if (!error && !parser.is_done()) co_await http::async_read(stream, buffer, parser, into(error));
    if (error == http::error::body_limit) {
      co_return error_response(request, 413, formatted("the body is larger than the limit of {} MiB", limit >> 20));
    }
    if (error && stream.has_timed_out)
      co_return error_response(request, 408,
                               formatted("the body did not arrive within {} minutes", transfer_limit.count()));
    if (error) co_return error_response(request, 400, "bad HTTP: " + error.message());
    request.body = std::move(parser.get().body());
    co_return std::nullopt;
  }

  awaitable<Response> answer(Stream& stream, const Route& route, Request& request) {
    const auto deadline = SteadyClock::now() + request.patience(context_.settings);
    const auto traffic = traffic_of(request);
    Response response;
    const Work handle = [&](const Done& done) {
      respond(route, request, response.is_provisional, [&response, done](Response answer) {
        response = std::move(answer);
        done();
      });
    };
    while (true) {
      const auto seen = route.topic ? context_.scheduler.changes.count(*route.topic) : 0;
      co_await on_handler_thread(traffic, handle);
      if (!response.is_provisional || !route.topic || SteadyClock::now() >= deadline) break;
      if (context_.scheduler.changes.count(*route.topic) == seen) co_await wait_for_change(*route.topic, deadline);
      if (stream.has_hung_up()) break;  // or a cell would be leased to an agent that has left
    }
    co_return response;
  }

  /// A caller that has waited may have lost its rights.
  void respond(const Route& route, Request& request, bool has_waited, ViewCache::Delivery deliver) {
    if (has_waited) {
      auto admission = admit(context_, request);
      if (auto* refusal = std::get_if<Response>(&admission)) return deliver(std::move(*refusal));
    }
    if (route.reuse == Reuse::never) return deliver(dispatch(context_, route, request));
    views_.answer(route, request, std::move(deliver));
  }

  awaitable<void> wait_for_change(Topic topic, SteadyClock::time_point deadline) {
    asio::steady_timer timer(io_, deadline);
    const auto entry = waiters_.emplace(topic, &timer);
    error_code ignored;
    co_await timer.async_wait(into(ignored));
    waiters_.erase(entry);
  }

  void wake(Topic topic) {
    for (auto [entry, end] = waiters_.equal_range(topic); entry != end; ++entry) entry->second->cancel();
  }

  awaitable<void> on_handler_thread(Traffic traffic, const Work& work) {
    asio::steady_timer done(io_, SteadyClock::time_point::max());
    asio::post(pools_.at(static_cast<std::size_t>(traffic)),
               [this, work, &done] { work([this, &done] { asio::post(io_, [&done] { done.cancel(); }); }); });
    error_code ignored;
    co_await done.async_wait(into(ignored));
  }

  Context& context_;
  ViewCache& views_;
  std::int64_t max_connections_;
  std::shared_ptr<const void> viewer_seats_ = std::make_shared<char>();  // each viewer's connection has a copy
  std::optional<Certificate> certificate_;
  asio::io_context io_;
  std::array<asio::thread_pool, 4> pools_{asio::thread_pool(3), asio::thread_pool(8), asio::thread_pool(2),
                                          asio::thread_pool(4)};  // by Traffic
  tcp::acceptor acceptor_{io_};
  std::multimap<Topic, asio::steady_timer*> waiters_;
  std::thread thread_;
};

Transport::Transport(Context& context, ViewCache& views) : engine_(std::make_unique<Engine>(context, views)) {}
Transport::~Transport() = default;
std::string Transport::url() const { return engine_->url; }

}  // namespace archgrid

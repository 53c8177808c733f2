#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/file_slice.hpp"
#include "server/access/caller.hpp"
#include "server/store/projects.hpp"
#include "server/views/paging.hpp"

namespace archgrid {

inline constexpr std::string_view content_security_policy =
    "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'";

inline constexpr std::string_view session_cookie = "archgrid_session";

struct Request {
  std::string method;
  std::string path;
  std::map<std::string, std::string> parameters;  // the query's, and the path's {placeholders}; decoded
  std::string token;
  std::string body;
  std::map<std::string, std::string> headers;  // by lower-case name
  std::string session;                         // from a browser's cookie
  std::string client_address;
  std::string server_url;           // as the client reached this server
  bool is_from_other_site = false;  // by the browser's own word
  bool is_in_process = false;       // it brings its caller, rather than a token
  std::optional<Subject> subject;   // what the path's {id} names
  std::int64_t project_id = 0;      // of the subject
  Caller caller;

  std::string header(const std::string& name) const { return headers.contains(name) ? headers.at(name) : ""; }
  bool is_api() const { return path.starts_with("/api/"); }

  /// Empty if absent.
  std::string text(const std::string& name) const;

  /// Throws InputError unless it is absent, or a whole number from 0 to `maximum`.
  std::int64_t number(const std::string& name, std::int64_t fallback = 0, std::int64_t maximum = INT64_MAX / 2) const;

  /// How long it may wait as a long poll, from `wait_ms`.
  Milliseconds patience(const ServerSettings& settings) const;

  /// From `offset` and `limit`.
  Page page(std::int64_t default_limit, std::int64_t max_limit) const;

  /// This request's address, with one parameter of its query changed.
  std::string target_with(const std::string& name, const std::string& value) const;

  /// The path's {id}. Anything but a number is a 404.
  std::int64_t id() const;
};

struct Response {
  unsigned status = 200;
  std::string content_type;
  std::string body;
  bool is_provisional = false;    // in a long poll: ask again on a change, and send this only when time is up
  std::string location;           // of a redirect
  std::string cookie;             // the value of Set-Cookie
  std::optional<FileSlice> file;  // in place of `body`: a project's own bytes, which are sent piece by piece
  std::string download_name;
  std::shared_ptr<const std::string> shared_body;  // in place of `body`: one that many clients get
  std::string etag;
  bool is_gzipped = false;
};

/// Splits "/path?name=value".
Request parse_target(std::string_view target);
Response json_response(std::string encoded, unsigned status = 200);

}  // namespace archgrid

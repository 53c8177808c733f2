#pragma once

#include <curl/curl.h>
#include "core/base/waiting.hpp"

namespace archgrid {

// What HTTP and mail share of libcurl. Only client/ includes this header.

/// A pool of connections, for one thread.
std::shared_ptr<void> new_connections();

/// The file of the system's certificates; null if there is none.
const char* system_certificates();

/// Trusts these certificates, in PEM, or without any the system's.
void trust_certificates(CURL* transfer, std::string pem);

/// Drives one transfer; unlike curl_easy_perform, it ends at once when `stop` is requested. Throws NetworkError.
void perform(CURLM* connections, CURL* transfer, Milliseconds timeout, const std::stop_token& stop);

}  // namespace archgrid

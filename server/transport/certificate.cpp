#include "server/transport/certificate.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"

namespace archgrid {

Certificate::Certificate(fs::path chain_file, fs::path key_file)
    : chain_file_(std::move(chain_file)), key_file_(std::move(key_file)) {
  if (chain_file_.empty() || key_file_.empty()) throw InputError("--tls-certificate and --tls-key go together");
  load();
}

SSL* Certificate::new_session() {
  try {
    if (change_times() != loaded_times_) load();
  } catch (const InputError& error) {
    log_warning(formatted("{}; the earlier certificate stays in use", error.what()));
  }
  SSL* session = SSL_new(context_.get());
  if (session == nullptr) throw std::bad_alloc();
  return session;
}

Certificate::ChangeTimes Certificate::change_times() const {
  std::error_code ignored;
  return {fs::last_write_time(chain_file_, ignored), fs::last_write_time(key_file_, ignored)};
}

void Certificate::load() {
  loaded_times_ = change_times();
  for (const auto& file : {chain_file_, key_file_}) read_file(file, 1 << 20);  // for its plainer errors
  const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });  // never ask the terminal
  std::string problem;
  if (SSL_CTX_use_certificate_chain_file(context.get(), chain_file_.c_str()) != 1) {
    problem = formatted("{} holds no usable certificate in PEM", chain_file_.string());
  } else if (SSL_CTX_use_PrivateKey_file(context.get(), key_file_.c_str(), SSL_FILETYPE_PEM) != 1 ||
             SSL_CTX_check_private_key(context.get()) != 1) {
    problem =
        formatted("{} is not the key of {}, in PEM and without a password", key_file_.string(), chain_file_.string());
  }
  ERR_clear_error();
  if (!problem.empty()) throw InputError(problem);
  context_ = context;
}

}  // namespace archgrid

#pragma once

#include <openssl/types.h>

#include <memory>

#include "core/base/files.hpp"

namespace archgrid {

/// The server's TLS certificate and key. They are read again when a file changes, so a renewal needs no restart.
/// For one thread.
class Certificate {
 public:
  /// Throws InputError if they cannot be used.
  Certificate(fs::path chain_file, fs::path key_file);

  /// For one connection, which owns it.
  SSL* new_session();

 private:
  using ChangeTimes = std::pair<fs::file_time_type, fs::file_time_type>;

  ChangeTimes change_times() const;
  void load();

  fs::path chain_file_;
  fs::path key_file_;
  ChangeTimes loaded_times_;
  std::shared_ptr<SSL_CTX> context_;
};

}  // namespace archgrid

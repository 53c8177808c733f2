#pragma once

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "core/base/errors.hpp"
#include "server/base/settings.hpp"

namespace archgrid {

struct Context;
class Transport;
class ViewCache;

class DataFolderInUse : public InputError {
 public:
  using InputError::InputError;
};

/// Serves from construction to destruction.
class Server {
 public:
  explicit Server(const ServerSettings& settings);
  ~Server();

  std::string url() const;

  /// Only with a `local_host`: a token with every role, which ends with the process.
  const std::string& process_token() const;

 private:
  /// Starts the chores of bisections and notices, which a local run has no use for.
  void start_telling();

  Descriptor folder_lock_;
  std::unique_ptr<Context> context_;
  std::unique_ptr<ViewCache> views_;
  std::unique_ptr<Transport> transport_;
  std::vector<std::jthread> chores_;
};

}  // namespace archgrid

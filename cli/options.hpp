#pragma once

#include "agent/base/settings.hpp"
#include "cli/api_reader.hpp"
#include "cli/command_line.hpp"
#include "core/matrix/matrix.hpp"
#include "core/model/messages.hpp"

namespace archgrid {

// Groups of options that several commands share.

struct MatrixOptions {
  std::string file = "archgrid.yml";
  Selection selection;

  void add_to(const CommandLine& command);

  /// Reads a file or builtin:NAME, checks the selection against it, and prints its warnings.
  Matrix load() const;

  /// Absolute, and without links in its folder.
  fs::path path() const;

  /// A request for this file's matrix. For a bundled suite, its source is complete.
  RunRequest request(const Matrix& matrix) const;
};

struct ServerOptions {
  std::string url;
  std::string token_file;
  std::string ca_file;
  std::string pinned_key;
  bool allow_plain_http = false;

  void add_to(const CommandLine& command, CommandLine::Presence presence = CommandLine::Presence::required);

  /// Without --token-file.
  void add_address_to(const CommandLine& command, CommandLine::Presence presence);

  /// The token comes from --token-file, or else from ARCHGRID_TOKEN.
  ServerAccess access() const;
};

/// The outage of a server that a client waits out. One that was never reached gets less, as its URL may be mistyped.
enum class Outage : std::uint8_t { none, brief, restart };

Milliseconds patience_for(Outage outage);

/// For commands that work on a server or straight on a data folder.
struct ServerOrDataOptions {
  ServerOptions server;
  std::string data;

  void add_to(const CommandLine& command);
  /// Calls a path below /api/v1/, and returns the body. On a data folder, the caller is an admin.
  std::string call(const std::string& method, const std::string& path, const std::string& body = {}) const;

  /// For many calls: it keeps its connection, or the folder's database, open.
  ApiReader reader(Outage outage) const;

  /// For a command that makes no sense on the folder of local runs.
  void require_either() const;
};

struct HostOptions {
  std::string work_root = AgentSettings().work_root;
  Strings labels;
  Strings toolkit_paths;
  Strings cards;
  bool share_cards = false;
  std::string card_wait = "3h";
  std::int64_t cores = 0;
  std::string build_ahead = "auto";
  std::string disk;
  bool isolation = false;
  std::string network = "trusted";
  Strings shared_paths;
  std::string wrapper;
  Strings allowed_images;
  std::string container_runtime;
  Strings passed_variables;
  Strings secrets;

  void add_to(const CommandLine& command);

  /// Named after the machine. Limits this process to the cards and cores that are lent.
  AgentSettings agent_settings() const;
};

/// Refuses, before any long work, a file that could not be written or that is the command's input.
void check_output_file(std::string_view option, const fs::path& file, const fs::path& input);

/// Where a server leaves its URL, and any key that hosts should pin, for `invite`.
inline fs::path server_url_file(const fs::path& data) { return data / "url"; }
inline fs::path pinned_key_file(const fs::path& data) { return data / "pinned-key"; }

/// Where `archgrid run` keeps its results by default.
fs::path local_data_folder();

}  // namespace archgrid

#pragma once

#include "client/api_client.hpp"
#include "core/base/files.hpp"
#include "core/base/names.hpp"
#include "core/base/waiting.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

/// Which isolated steps reach the network.
ARCHGRID_ENUM(Network, trusted, on, off);

/// Whose code may run on a host.
struct SourcePolicy {
  Strings allowed_repositories;  // normalised patterns
  Strings allowed_transports{"https", "ssh", "file"};
  fs::path git_credentials;   // a file of tokens; read at each use, so that another program can renew them
  bool allows_forks = false;  // only with isolation
  CarriedBuilds carried_builds = CarriedBuilds::projects;
};

/// What its steps can reach.
struct StepPolicy {
  bool isolation = false;
  Network network = Network::trusted;
  Strings shared_paths;                        // isolated steps may read these too
  Strings hidden_paths;                        // and never these, nor the home, data and work folders
  std::string wrapper;                         // a shell command that runs "$@"
  Strings passed_variables;                    // patterns
  std::map<std::string, std::string> secrets;  // variables for trusted steps
};

/// Which container images may run, and how.
struct ImagePolicy {
  Strings allowed;  // normalised patterns
  std::vector<ContainerRuntime> runtimes{ContainerRuntime::podman, ContainerRuntime::docker,
                                         ContainerRuntime::apptainer};  // the first that is installed is used
  fs::path folder;                                                      // for Apptainer's files
};

/// How its cards are used.
struct CardPolicy {
  bool shares_cards = false;                               // tests do not wait for other programs to leave a card
  Milliseconds canary_interval = std::chrono::minutes(5);  // for a card in quarantine
  Milliseconds longest_wait = std::chrono::hours(3);       // for a card that others are using
};

/// What a host's owner has decided. What the agent is started for is its AgentMode.
struct AgentSettings {
  ServerAccess server;
  fs::path data;
  std::string name;
  fs::path work_root = "/var/tmp";  // the same on every host, so that a build's path is too
  fs::path cache_folder;            // for builds and objects that may be used again; empty to keep none
  std::int64_t disk_bytes = 0;      // for the work folder, the mirrors and the cache; zero for no limit
  int cells_ahead = 0;              // how many may be built before their tests can start
  Strings labels;
  Strings toolkit_paths;
  SourcePolicy sources = SourcePolicy();  // or GCC may destroy it twice: see scripts/lib/tidy_plugin.cpp
  StepPolicy steps;
  CardPolicy cards;
  ImagePolicy images = ImagePolicy();
};

}  // namespace archgrid

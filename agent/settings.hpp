#pragma once

#include <optional>
#include <string>

#include "agent/source/snapshot.hpp"
#include "client/api_client.hpp"
#include "core/base/names.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

/// Which isolated steps reach the network.
ARCHGRID_ENUM(Network, trusted, on, off);

struct AgentSettings {
  ServerAccess server;
  fs::path data;
  std::string name;
  fs::path work_root = "/var/tmp";  // the same on every host, so that a build's path is too
  Strings allowed_repositories;     // normalised patterns
  Strings labels;
  Strings toolkit_paths;
  Strings allowed_transports{"https", "ssh", "file"};
  bool allows_forks = false;    // only with isolation
  std::int64_t disk_bytes = 0;  // for the work folder, the mirrors and the cache; zero for no limit
  fs::path cache_folder;        // for builds and objects that may be used again; empty to keep none

  bool isolation = false;
  Network network = Network::trusted;
  Strings shared_paths;                        // isolated steps may read these too
  Strings hidden_paths;                        // and never these, nor the home, data and work folders
  std::string wrapper;                         // a shell command that runs "$@"
  Strings passed_variables;                    // patterns
  std::map<std::string, std::string> secrets;  // variables for trusted steps

  bool shares_cards = false;                               // tests do not wait for other programs to leave a card
  bool proves_idle_cards = true;                           // or else only those that a cell takes
  Milliseconds canary_interval = std::chrono::minutes(5);  // for a card in quarantine
  const Snapshot* snapshot = nullptr;  // for `archgrid run`: the only one that this agent will build

  CarriedBuilds carried_builds = CarriedBuilds::projects;
  fs::path pack_folder;               // for `archgrid pack`: each build's artifact goes there, under its cell's id
  fs::path slurm_file;                // with it, cells run on a cluster
  bool keeps_card_selection = false;  // tests get CUDA_VISIBLE_DEVICES as a scheduler has set it
};

}  // namespace archgrid

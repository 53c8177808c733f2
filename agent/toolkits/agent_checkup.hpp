#pragma once

#include "agent/base/settings.hpp"
#include "agent/toolkits/checkup.hpp"

namespace archgrid {

/// What `doctor` learns of the things around an agent: disk, isolation, proxy, server and clock.
struct AgentCheckup {
  std::map<std::string, std::string> facts;  // by topic
  std::vector<Finding> findings;
};

/// Without a server's URL, it checks only disk and isolation.
AgentCheckup check_agent(const AgentSettings& settings);

}  // namespace archgrid

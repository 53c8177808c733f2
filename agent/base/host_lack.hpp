#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "core/base/json_fwd.hpp"
#include "core/base/strings.hpp"
#include "core/model/states.hpp"

namespace archgrid {

/// What a host turns out to lack once it has taken a cell. It gives an `error`, and never counts against the code.
struct HostLack {
  std::string reason;
  std::string command;  // mends it
  std::string advice;   // where no single command does
  std::optional<Cause> cause;
  bool may_retry = true;     // another host may have it
  bool lacks_tools = false;  // as in AttemptResult
  Strings excerpt;           // the lines of the log that show it

  std::string fix() const { return command.empty() ? advice : "On that host, run: " + command; }
};
ARCHGRID_DECLARE_JSON(HostLack);

class LackingHost : public std::runtime_error {
 public:
  explicit LackingHost(HostLack lack) : std::runtime_error(lack.reason), lack_(std::move(lack)) {}
  const HostLack& lack() const { return lack_; }

 private:
  HostLack lack_;
};

}  // namespace archgrid

#include "agent/base/host_lack.hpp"

#include "core/base/json.hpp"

namespace archgrid {

ARCHGRID_JSON(HostLack, reason, command, advice, cause, may_retry)

}  // namespace archgrid

#include "server/scheduling/leases.hpp"

void archgrid::refuse_if_withdrawn(const LeasedAttempt& /*attempt*/) {}

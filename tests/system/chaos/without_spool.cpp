#include "agent/spool/spool.hpp"

bool archgrid::is_spool_entry(const fs::path& /*folder*/) { return false; }

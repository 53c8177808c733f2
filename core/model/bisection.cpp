#include "core/model/bisection.hpp"

#include "core/base/json.hpp"

namespace archgrid {

ARCHGRID_JSON(BisectionAnswer, outcome, candidates, reason)
ARCHGRID_JSON(ProbeOrder, only_tests)

}  // namespace archgrid

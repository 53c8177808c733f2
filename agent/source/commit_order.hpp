#pragma once

#include <functional>

#include "core/base/files.hpp"
#include "core/model/job.hpp"

namespace archgrid {

/// Those of the assignment's `earlier_commits` that its branch has after the assignment's own commit. None, if the
/// branch's tip is that commit: it has then been moved back. `fetch` brings the mirror up to date, and is called only
/// if the commit does not follow from all the others.
Strings find_newer_commits(const fs::path& mirror, const Assignment& assignment, const std::function<void()>& fetch);

}  // namespace archgrid

#pragma once

#include "core/model/notice.hpp"

namespace archgrid {

/// The whole message, in ASCII. Nothing in the notice can add a header, and a repeat has the same Message-ID.
std::string mail_of(const Notice& notice, const std::string& link, const std::string& from, const std::string& to);

}  // namespace archgrid

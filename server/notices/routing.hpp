#pragma once

#include "core/model/notice.hpp"
#include "server/base/settings.hpp"

namespace archgrid {

class Connection;

/// The entries of --repositories that a notice concerns: the one that started its run, and those of its matrix file,
/// or if that has none, of its repository. A host concerns those whose repository it allows.
std::vector<const RepositoryRule*> rules_concerned(Connection& connection, const ServerSettings& settings,
                                                   const NoticeSubject& subject);

/// Theirs, and the owner's own. A trial goes to all. None comes twice.
std::vector<Address> addresses_for(Connection& connection, const ServerSettings& settings, const Notice& notice);

}  // namespace archgrid

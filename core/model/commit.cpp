#include "core/model/commit.hpp"

#include "core/base/json.hpp"

namespace archgrid {

ARCHGRID_JSON(Commit, id, parents, subject, author)
ARCHGRID_JSON(CommitQuery, tip, known, limit)

std::string describe(const Commit& commit) {
  auto text = commit.id.substr(0, 12);
  if (!commit.subject.empty()) text += " " + commit.subject;
  return commit.author.empty() ? text : formatted("{} ({})", text, commit.author);
}

}  // namespace archgrid

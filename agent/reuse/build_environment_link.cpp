#include "agent/reuse/build_environment_link.hpp"

#include <re2/re2.h>

#include "agent/inventory/host_environment.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

bool point_link_at(const fs::path& link, const fs::path& folder) {
  const auto lock = lock_file(fs::path(link) += ".lock");
  if (!is_present(link)) {
    fs::remove(link);
    fs::create_directory_symlink(folder, link);
  }
  return resolved(link) == resolved(folder);
}

}  // namespace

Strings through_build_environment_link(Strings argv, const fs::path& work_folder) {
  const RE2 in_folder(
      formatted(R"((-I|-isystem=?|)({}/tmp/(?:pip-)?build-env-\w+)(/.*))", RE2::QuoteMeta(work_folder.string())));
  const auto link = work_folder / "build-env";
  for (auto& word : argv) {
    std::string flag;
    std::string folder;
    std::string rest;
    if (RE2::FullMatch(word, in_folder, &flag, &folder, &rest) && point_link_at(link, folder))
      word = formatted("{}{}{}", flag, link.string(), rest);
  }
  return argv;
}

std::string without_build_environment_names(std::string text) {
  static const RE2 name(R"((/tmp/(?:pip-)?build-env)-\w+)", RE2::Latin1);
  RE2::GlobalReplace(&text, name, R"(\1)");
  return text;
}

}  // namespace archgrid

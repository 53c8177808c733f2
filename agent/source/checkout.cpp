#include "agent/source/checkout.hpp"

#include <re2/re2.h>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/model/source.hpp"

namespace archgrid {
namespace {

std::string repository_of(const fs::path& root) {
  static const RE2 credentials(R"(^(https?://)[^/]*@)");
  auto url = as_repository_url(ask_git(root, {"config", "remote.origin.url"}).value_or("."), root);
  RE2::Replace(&url, credentials, R"(\1)");
  try {
    normalise_repository(url);
    return url;
  } catch (const InputError&) {
    return as_repository_url(".", root);
  }
}

}  // namespace

std::optional<Checkout> find_checkout(const fs::path& folder) {
  const auto answer = capture_process(git_command(folder, {"rev-parse", "--show-toplevel"}));
  if (!answer.outcome.succeeded()) {
    if (answer.errors.empty() || answer.errors.find("not a git repository") != std::string::npos) return std::nullopt;
    throw InputError(formatted("git cannot read {}: {}", folder.string(), trim(answer.errors)));
  }
  const fs::path root = answer.output.substr(0, answer.output.size() - 1);
  return Checkout{root, repository_of(root), ask_git(root, {"rev-parse", "--verify", "HEAD"}).value_or(""),
                  ask_git(root, {"symbolic-ref", "HEAD"}).value_or("")};
}

std::string as_repository_url(const std::string& url_or_path, const fs::path& base) {
  const bool is_url = url_or_path.find(':') < url_or_path.find('/');  // git's own rule
  return is_url ? url_or_path : file_url_of(fs::weakly_canonical(base / url_or_path));
}

}  // namespace archgrid

#include "core/matrix/bundled.hpp"

#include "core/base/digest.hpp"
#include "core/base/errors.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/model/source.hpp"

namespace archgrid {

namespace {

std::map<std::string, BundledSuite> load_suites() {
  std::map<std::string, BundledSuite> suites;
  for (const auto& [file, recipe] : embedded_files_under("matrices/suites/")) {
    const auto name = fs::path(file).stem().string();
    BundledSuite suite{embedded_files_under(name + "/"), recipe};
    auto listing = sha256_hex(recipe);
    for (const auto& [path, content] : suite.files) listing += formatted("\n{} {}", sha256_hex(content), path);
    suite.digest = sha256_hex(listing);
    suites.emplace(formatted("{}{}", builtin_prefix, name), std::move(suite));
  }
  return suites;
}

template <typename Value>
const Value& find_by_name(const std::map<std::string, Value>& known, const std::string& name, std::string_view noun) {
  if (const auto found = known.find(name); found != known.end()) return found->second;
  Strings names;
  for (const auto& entry : known) names.push_back(entry.first);
  throw InputError(formatted("there is no bundled {} '{}'; {}", noun, shortened(name, 80), suggest_word(name, names)));
}

}  // namespace

const std::map<std::string, BundledSuite>& bundled_suites() {
  static const auto suites = load_suites();
  return suites;
}

const BundledSuite& bundled_suite(const std::string& name) { return find_by_name(bundled_suites(), name, "suite"); }

std::string_view bundled_matrix(const std::string& name) {
  std::map<std::string, std::string_view> matrices;
  for (const auto& [file, text] : embedded_files_under("matrices/")) {
    const fs::path path(file);
    if (path.has_parent_path() || path.extension() != ".yml") continue;
    matrices.emplace(formatted("{}{}", builtin_prefix, path.stem().string()), text);
  }
  return find_by_name(matrices, name, "matrix");
}

}  // namespace archgrid

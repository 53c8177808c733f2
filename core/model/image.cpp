#include "core/model/image.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/json.hpp"

namespace archgrid {

ARCHGRID_JSON(UsedImage, name, digest, runtime, system, has_toolkit)

namespace {

std::string_view without_docker_scheme(std::string_view text) {
  constexpr std::string_view scheme = "docker://";
  return text.starts_with(scheme) ? text.substr(scheme.size()) : text;
}

/// The registry, and the rest.
std::pair<std::string, std::string> split_off_registry(std::string_view text) {
  const auto slash = text.find('/');
  const auto first = lowercase(text.substr(0, slash));
  const bool is_named = slash != std::string_view::npos &&
                        (first.find_first_of(".:") != std::string::npos || first == "localhost" || first == "*");
  const auto registry = is_named && first != "index.docker.io" ? first : "docker.io";
  const std::string rest(is_named ? text.substr(slash + 1) : text);
  const bool is_official = registry == "docker.io" && !contains(rest, '/') && rest != "*";
  return {registry, is_official ? "library/" + rest : rest};
}

}  // namespace

ImageName ImageName::parse(std::string_view text) {
  static const RE2 host(R"([a-z0-9][a-z0-9.-]*(:\d{1,5})?)");
  static const RE2 rest_of_name(
      R"(([a-z0-9]+(?:(?:[./]|__?|-+)[a-z0-9]+)*)(?::(\w[\w.-]{0,127}))?(?:@(sha256:[0-9a-f]{64}))?)");
  const auto [registry, rest] = split_off_registry(without_docker_scheme(trim(text)));
  ImageName image{.registry = registry};
  if (!RE2::FullMatch(registry, host) || !RE2::FullMatch(rest, rest_of_name, &image.path, &image.tag, &image.digest)) {
    throw InputError(
        formatted("'{}' is not an image in a registry; write it like ubuntu:24.04 or ghcr.io/my-lab/ci:2, in small "
                  "letters, or 'none'",
                  shortened(text, 80)));
  }
  if (image.tag.empty()) image.tag = "latest";
  if (!image.digest.empty()) image.tag.clear();
  return image;
}

std::string normalise_image_pattern(std::string_view pattern) {
  static const RE2 valid(R"([\w*][\w*.:@/-]*)");
  static const RE2 only_registry(R"((\*|(localhost|[^/:]*\.[^/:]*)(:[\d*]+)?))");
  std::string text(without_docker_scheme(trim(pattern)));
  if (!RE2::FullMatch(text, valid) || text.find("//") != std::string::npos) {
    throw InputError(formatted("'{}' is not a registry or an image; write it like ghcr.io/my-lab/* or nvidia/cuda",
                               shortened(pattern, 80)));
  }
  if (RE2::FullMatch(text, only_registry)) text += "/";
  if (text.ends_with('/')) text += "*";
  const auto [registry, rest] = split_off_registry(text);
  return registry + "/" + rest;
}

bool is_image_allowed(const ImageName& image, const Strings& patterns) {
  const auto rest = image.text().substr(image.registry.size() + 1);
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    const auto slash = pattern.find('/');
    const auto wanted = pattern.substr(slash + 1);
    // The colon of "x:*" or "x*:1" must not match that of a digest.
    const bool is_comparable = contains(wanted, '@') == !image.digest.empty();
    return matches_glob(pattern.substr(0, slash), image.registry) &&
           (matches_glob(wanted, image.path) || (is_comparable && matches_glob(wanted, rest)));
  });
}

}  // namespace archgrid

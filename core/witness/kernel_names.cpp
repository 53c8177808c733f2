#include "core/witness/kernel_names.hpp"

#include <re2/re2.h>

#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/model/gpu_work.hpp"

namespace archgrid {
namespace {

constexpr auto unnamed = "(unnamed)";
constexpr std::size_t digest_bytes = 8;
constexpr std::size_t kept_bytes = max_kernel_name_bytes - 64;
const std::string changing_namespace = R"((?:CUB|THRUST|_V)_\d{6}|_GLOBAL__N_)";

/// Removes a name, which its length precedes, from the start of `rest`. Empty if none stands there.
std::string take_identifier(re2::StringPiece& rest) {
  static const RE2 length_of_name(R"(L?(\d{1,4}))");
  std::size_t length = 0;
  if (!RE2::Consume(&rest, length_of_name, &length) || length > rest.size()) return {};
  std::string identifier(rest.data(), length);
  rest.remove_prefix(length);
  return identifier;
}

/// A kernel is never a member of a class, so only namespaces come before its name.
std::string family_of(std::string_view symbol) {
  static const RE2 is_changing("^(?:" + changing_namespace + ")");
  if (!symbol.starts_with("_Z")) return std::string(symbol);
  const bool is_nested = symbol.starts_with("_ZN");
  symbol.remove_prefix(is_nested ? 3 : 2);
  re2::StringPiece rest(symbol.data(), symbol.size());
  Strings parts;
  for (auto part = take_identifier(rest); !part.empty(); part = is_nested ? take_identifier(rest) : "") {
    if (!RE2::PartialMatch(part, is_changing)) parts.push_back(part);
  }
  return parts.empty() ? unnamed : join(parts, "::");
}

std::string without_changing_namespaces(std::string_view symbol) {
  static const RE2 before_next(R"((.*?)(\d{2}(?:)" + changing_namespace + "))");
  re2::StringPiece rest(symbol.data(), symbol.size());
  std::string kept;
  std::string before;
  for (re2::StringPiece found; RE2::Consume(&rest, before_next, &before, &found);) {
    kept += before;
    rest = re2::StringPiece(found.data(), found.size() + rest.size());
    take_identifier(rest);
  }
  return kept.append(rest.data(), rest.size());
}

/// The digest keeps names apart that start alike.
std::string cut_name(std::string_view start, std::string_view whole) {
  return formatted("{}… #{}", start.substr(0, kept_bytes), sha256_hex(whole).substr(0, digest_bytes));
}

}  // namespace

std::string_view mangled_part(std::string_view symbol) {
  const auto start = symbol.starts_with("__nv_static_") ? symbol.find("_Z") : std::string_view::npos;
  return start == std::string_view::npos ? symbol : symbol.substr(start);
}

KernelName name_kernel(std::string_view symbol, std::string demangled) {
  static const RE2 noise(R"(^void |\(anonymous namespace\)::|\b(?:)" + changing_namespace + R"()\w*::)");
  symbol = symbol.empty() ? unnamed : mangled_part(symbol);
  KernelName kernel{std::move(demangled), family_of(symbol).substr(0, kept_bytes)};
  RE2::GlobalReplace(&kernel.name, noise, "");
  if (kernel.name.empty())
    kernel.name = symbol.starts_with("_Z") ? cut_name(kernel.family, without_changing_namespaces(symbol)) : symbol;
  if (kernel.name.size() > max_kernel_name_bytes) kernel.name = cut_name(kernel.name, kernel.name);
  return kernel;
}

bool is_toolkit_helper(std::string_view symbol) {
  static const RE2 helper(R"(^_ZN\d+cub.*11EmptyKernelIv|^_Z\d+mem(?:cpy|set)(?:_3d_device|32_post|128)[IP])");
  const auto name = mangled_part(symbol);
  return RE2::PartialMatch({name.data(), name.size()}, helper);
}

}  // namespace archgrid

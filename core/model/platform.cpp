#include "core/model/platform.hpp"

#include "core/base/json.hpp"

namespace archgrid {

std::string name_of(Cpu cpu) { return cpu == Cpu::aarch64 ? "aarch64" : "x86_64"; }

Cpu require_cpu(std::string_view text) {
  const auto word = lowercase(trim(text));
  if (contains(Strings{"x86_64", "x86-64", "amd64", "x64"}, word)) return Cpu::x86_64;
  if (word == "aarch64" || word == "arm64") return Cpu::aarch64;
  throw InputError(formatted("'{}' is not a kind of CPU; write x86_64 or aarch64", shortened(text, 80)));
}

void to_json(Json& json, const Cpu& value) { json = name_of(value); }
void from_json(const Json& json, Cpu& value) { value = require_cpu(json.get<std::string>()); }
ARCHGRID_JSON_TEXT(Cpu)

ARCHGRID_JSON(Platform, cpu, glibc)

std::string describe(const Platform& platform) {
  return name_of(platform.cpu) + (platform.glibc.empty() ? "" : ", glibc " + platform.glibc);
}

}  // namespace archgrid

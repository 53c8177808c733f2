#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace archgrid {

using Json = nlohmann::json;

/// Throws InputError past the limit of 64.
void check_json_depth(int depth);

/// Throws InputError on bad syntax or too deep a nesting.
Json parse_json(std::string_view text);

/// Bytes that are not UTF-8 become U+FFFD.
std::string dump_json(const Json& json, int indent = -1);

/// Bytes that are not UTF-8 become U+FFFD.
std::string as_utf8(std::string_view bytes);

}  // namespace archgrid

/// `encode` and `decode` work without the full JSON header, which is slow to compile.
#define ARCHGRID_DECLARE_JSON_TEXT(Type) \
  std::string encode(const Type& value); \
  void decode_into(std::string_view text, Type(&value))

/// Declares what ARCHGRID_OUTPUT_JSON defines.
#define ARCHGRID_DECLARE_OUTPUT_JSON(Type) void to_json(Json& json, const Type& value)

/// Declares what ARCHGRID_JSON defines.
#define ARCHGRID_DECLARE_JSON(Type)               \
  ARCHGRID_DECLARE_OUTPUT_JSON(Type);             \
  void from_json(const Json& json, Type(&value)); \
  ARCHGRID_DECLARE_JSON_TEXT(Type)

namespace archgrid {

std::string encode(const std::string& text);
ARCHGRID_DECLARE_JSON_TEXT(std::vector<std::string>);
ARCHGRID_DECLARE_JSON_TEXT(std::vector<std::int64_t>);
using TextsByName = std::map<std::string, std::string>;
ARCHGRID_DECLARE_JSON_TEXT(TextsByName);

/// Throws InputError that names the field at fault.
template <typename Type>
Type decode(std::string_view text) {
  Type value;
  decode_into(text, value);
  return value;
}

}  // namespace archgrid

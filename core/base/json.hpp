#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "core/base/errors.hpp"
#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"

template <archgrid::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(archgrid::Json& json, Enum value) { json = archgrid::name_of(value); }
  static void from_json(const archgrid::Json& json, Enum& value) {
    value = archgrid::from_name<Enum>(json.get<std::string>());
  }
};

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(archgrid::Json& json, const std::optional<Value>& value) {
    json = value ? archgrid::Json(*value) : archgrid::Json();
  }
  static void from_json(const archgrid::Json& json, std::optional<Value>& value) {
    if (!json.is_null()) value = json.get<Value>();
  }
};

namespace archgrid {

[[noreturn]] void throw_field_error(const char* name, const std::exception& error);

/// Null for a missing or null field. Throws InputError if `object` is not an object.
const Json* find_field(const Json& object, const char* name);

/// A missing field keeps its default and an unknown one is ignored, so that releases can talk to each other.
template <typename Value>
void read_field(const Json& object, const char* name, Value& value) {
  const Json* field = find_field(object, name);
  try {
    if (field != nullptr) field->get_to(value);
  } catch (const std::exception& error) {
    throw_field_error(name, error);
  }
}

/// For a field that has no harmless default.
template <typename Value>
Value required_field(const Json& object, const char* name) {
  if (find_field(object, name) == nullptr) throw InputError(formatted("{}: it is missing", name));
  Value value{};
  read_field(object, name, value);
  return value;
}

}  // namespace archgrid

#define ARCHGRID_WRITE_FIELD(field) json[#field] = value.field;
#define ARCHGRID_READ_FIELD(field) read_field(json, #field, value.field);

// clang-format off
/// Defines a struct's JSON form, with the members' own names.
#define ARCHGRID_JSON(Type, ...)                                                 \
  void to_json(Json& json, const Type& value) {                                  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(ARCHGRID_WRITE_FIELD, __VA_ARGS__)) \
  }                                                                              \
  void from_json(const Json& json, Type(&value)) {                               \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(ARCHGRID_READ_FIELD, __VA_ARGS__))  \
  }                                                                              \
  std::string encode(const Type& value) { return dump_json(Json(value)); }       \
  void decode_into(std::string_view text, Type(&value)) { from_json(parse_json(text), value); }
// clang-format on

#pragma once

#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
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

template <typename Value>
void write_field(Json& object, const char* name, const Value& value) {
  object[name] = value;
}

template <typename Struct>
using FieldsOf = boost::describe::describe_members<Struct, boost::describe::mod_public>;

/// These add to what is there, so that the fields of several structs can stand side by side.
template <typename Struct>
void write_fields(Json& object, const Struct& value) {
  [&]<template <typename...> typename List, typename... Field>(List<Field...>) {
    (write_field(object, Field::name, value.*Field::pointer), ...);
  }(FieldsOf<Struct>());
}

template <typename Struct>
void read_fields(const Json& object, Struct& value) {
  [&]<template <typename...> typename List, typename... Field>(List<Field...>) {
    (read_field(object, Field::name, value.*Field::pointer), ...);
  }(FieldsOf<Struct>());
}

}  // namespace archgrid

/// Defines `encode` and `decode` for a type whose `to_json` and `from_json` are written out.
#define ARCHGRID_JSON_TEXT(Type)                                           \
  std::string encode(const Type& value) { return dump_json(Json(value)); } \
  void decode_into(std::string_view text, Type(&value)) { parse_json(text).get_to(value); }

/// Defines the JSON form of a struct that is only ever written, with the members' own names.
#define ARCHGRID_OUTPUT_JSON(Type, ...)          \
  BOOST_DESCRIBE_STRUCT(Type, (), (__VA_ARGS__)) \
  void to_json(Json& json, const Type& value) { write_fields(json, value); }

/// The same for one that is also read.
#define ARCHGRID_JSON(Type, ...)                                               \
  ARCHGRID_OUTPUT_JSON(Type, __VA_ARGS__)                                      \
  void from_json(const Json& json, Type(&value)) { read_fields(json, value); } \
  ARCHGRID_JSON_TEXT(Type)

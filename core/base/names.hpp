#pragma once

#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>

#include "core/base/strings.hpp"

namespace archgrid {

/// Defines an enum whose values have one name in JSON, SQL and pages: the enumerator's, with '-' for '_'.
#define ARCHGRID_ENUM(Name, ...) BOOST_DEFINE_FIXED_ENUM_CLASS(Name, std::uint8_t, __VA_ARGS__) static_assert(true)

template <typename Enum>
concept NamedEnum = boost::describe::has_describe_enumerators<Enum>::value;

/// "build-failed" for build_failed, and "default" for default_.
std::string name_of_enumerator(const char* identifier);

/// Throws InputError, with the nearest valid name.
std::size_t index_of_name(std::string_view name, const Strings& names);

template <NamedEnum Enum>
const Strings& all_names() {
  static const Strings names = []<template <typename...> typename List, typename... Each>(List<Each...>) {
    return Strings{name_of_enumerator(Each::name)...};
  }(boost::describe::describe_enumerators<Enum>());
  return names;
}

template <NamedEnum Enum>
const std::string& name_of(Enum value) {
  return all_names<Enum>().at(static_cast<std::size_t>(value));
}

/// Throws InputError, with the nearest valid name.
template <NamedEnum Enum>
Enum from_name(std::string_view name) {
  return static_cast<Enum>(index_of_name(name, all_names<Enum>()));
}

}  // namespace archgrid

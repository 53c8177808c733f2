#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/base/json.hpp"

namespace archgrid {

// A tree of JSON takes ten times the memory of its text. So the long lists of an object are read and written one item
// at a time.

using ItemReaders = std::map<std::string, std::function<void(const Json& item)>>;

/// As `parse_json`, but hands over the items of the top object's lists that `readers` names, and leaves those empty.
Json parse_json_by_item(std::string_view text, const ItemReaders& readers);

struct LongList {
  std::size_t size = 0;
  std::function<Json(std::size_t index)> item;
};

/// As `dump_json` for an object that has those lists as further members.
std::string dump_json_by_item(Json object, const std::map<std::string, LongList>& lists);

template <typename Value>
inline constexpr bool is_json_list = false;
template <typename Item>
inline constexpr bool is_json_list<std::vector<Item>> = true;

template <typename Struct>
std::string encode_by_item(const Struct& value) {
  auto object = Json::object();
  std::map<std::string, LongList> lists;
  const auto add = [&]<typename Member>(const char* name, const Member& member) {
    if constexpr (is_json_list<Member>) {
      lists[name] = {member.size(), [&member](std::size_t index) { return Json(member[index]); }};
    } else {
      write_field(object, name, member);
    }
  };
  [&]<template <typename...> typename List, typename... Field>(List<Field...>) {
    (add(Field::name, value.*Field::pointer), ...);
  }(FieldsOf<Struct>());
  return dump_json_by_item(std::move(object), lists);
}

template <typename Struct>
void decode_by_item(std::string_view text, Struct& value) {
  ItemReaders readers;
  const auto add = [&]<typename Member>(const char* name, Member& member) {
    if constexpr (is_json_list<Member>) {
      member.clear();
      readers[name] = [&member](const Json& item) { member.push_back(item.get<typename Member::value_type>()); };
    }
  };
  [&]<template <typename...> typename List, typename... Field>(List<Field...>) {
    (add(Field::name, value.*Field::pointer), ...);
  }(FieldsOf<Struct>());
  auto rest = parse_json_by_item(text, readers);
  for (const auto& entry : readers) {
    if (const Json* list = find_field(rest, entry.first.c_str()); list != nullptr && list->is_array())
      rest.erase(entry.first);
  }
  read_fields(rest, value);
}

}  // namespace archgrid

/// As ARCHGRID_JSON, for a struct whose lists may be long.
#define ARCHGRID_LONG_JSON(Type, ...)                                          \
  ARCHGRID_OUTPUT_JSON(Type, __VA_ARGS__)                                      \
  void from_json(const Json& json, Type(&value)) { read_fields(json, value); } \
  std::string encode(const Type& value) { return encode_by_item(value); }      \
  void decode_into(std::string_view text, Type(&value)) { decode_by_item(text, value); }

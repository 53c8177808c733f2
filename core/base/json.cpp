#include "core/base/json.hpp"

namespace archgrid {
namespace {

/// Without the library's "[json.exception.type_error.302] ".
std::string plain_message(const std::exception& error) {
  std::string_view message = error.what();
  if (message.starts_with("[json.")) message.remove_prefix(message.find(' ') + 1);
  return shortened(message, 300);
}

/// The library's own depth callback makes parsing a list of objects quadratic.
void check_nesting(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (text[i] == '\\') ++i;
    } else if (text[i] == '[' || text[i] == '{') {
      check_json_depth(++depth);
    } else if (text[i] == ']' || text[i] == '}') {
      --depth;
    }
  }
}

}  // namespace

void check_json_depth(int depth) {
  if (depth > 64) throw InputError("bad JSON: nested deeper than 64");
}

Json parse_json(std::string_view text) {
  check_nesting(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw InputError("bad JSON: " + plain_message(error));
  }
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string as_utf8(std::string_view bytes) { return Json::parse(dump_json(Json(bytes))).get<std::string>(); }

std::string encode(const std::string& text) { return dump_json(text); }
ARCHGRID_JSON_TEXT(std::vector<std::string>)
ARCHGRID_JSON_TEXT(std::vector<std::int64_t>)
ARCHGRID_JSON_TEXT(TextsByName)

void throw_field_error(const char* name, const std::exception& error) {
  throw InputError(formatted("{}: {}", name, plain_message(error)));
}

const Json* find_field(const Json& object, const char* name) {
  if (!object.is_object()) throw InputError(formatted("expected a JSON object, not {}", object.type_name()));
  const auto field = object.find(name);
  return field == object.end() || field->is_null() ? nullptr : &*field;
}

}  // namespace archgrid

#include "agent/jobs/checkpoint.hpp"

#include "core/base/json.hpp"

namespace archgrid {

BOOST_DESCRIBE_STRUCT(Checkpoint, (), (record, newer_commits, commits))

void to_json(Json& json, const Checkpoint& value) {
  json = value.cell;
  write_fields(json, value);
}

void from_json(const Json& json, Checkpoint& value) {
  json.get_to(value.cell);
  read_fields(json, value);
}

ARCHGRID_JSON_TEXT(Checkpoint)

}  // namespace archgrid

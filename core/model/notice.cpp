#include "core/model/notice.hpp"

#include "core/base/json.hpp"

namespace archgrid {

BOOST_DESCRIBE_STRUCT(NoticeSubject, (), (project_id, repository, matrix_path, ref, host))
BOOST_DESCRIBE_STRUCT(Notice, (), (id, kind, title, body, path, is_open, created_at_ms, updated_at_ms))
ARCHGRID_JSON(Delivery, notice_id, recipient, state, problem)

void to_json(Json& json, const Notice& value) {
  write_fields(json, value);
  write_fields(json, value.subject);
}

}  // namespace archgrid

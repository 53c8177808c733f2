#pragma once

#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"

namespace archgrid {

/// `broken` and `mended` are about a branch, and `bisected` follows a `broken` that had no answer yet. The next four
/// are troubles, which last until a `recovered`.
ARCHGRID_ENUM(NoticeKind, broken, mended, bisected, bad_matrix, not_started, not_finished, dropped_out, recovered,
              trial);

/// What a notice is about: a project, an entry of --repositories, a host, or the server itself.
struct NoticeSubject {
  std::optional<std::int64_t> project_id;
  std::string repository;  // normalised
  std::string matrix_path;
  std::string ref;
  std::string host;
  std::string rule_key;  // not in JSON
};

/// Something that people should be told. In JSON, the subject's fields stand beside its own.
struct Notice {
  NoticeKind kind = NoticeKind::trial;
  NoticeSubject subject = NoticeSubject();  // or GCC may destroy it twice: see scripts/lib/tidy_plugin.cpp
  std::string title;                        // one line of plain text
  std::string body;                         // plain text
  std::string path;                         // of its page

  // The store gives these.
  std::int64_t id = 0;
  std::string token;
  bool is_open = false;  // a trouble that lasts
  std::int64_t created_at_ms = 0;
  std::int64_t updated_at_ms = 0;
};

ARCHGRID_ENUM(DeliveryState, pending, sent, failed);

/// A notice's way to one address.
struct Delivery {
  std::int64_t notice_id = 0;
  std::string recipient;  // without a webhook's secret part
  DeliveryState state = DeliveryState::pending;
  std::string problem;  // of the last try
};

ARCHGRID_DECLARE_OUTPUT_JSON(Notice);
ARCHGRID_DECLARE_JSON(Delivery);

}  // namespace archgrid

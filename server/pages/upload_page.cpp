#include "core/base/json.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/render.hpp"

namespace archgrid {

Response upload_page(Context& /*context*/, const Request& request) {
  return render_page("upload", "Upload a report", {{"server_url", request.server_url}});
}

}  // namespace archgrid

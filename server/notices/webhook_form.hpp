#pragma once

#include "client/http_client.hpp"
#include "core/model/notice.hpp"
#include "server/base/notify_settings.hpp"

namespace archgrid {

/// The request that tells a webhook of a notice. In a chat, all of the notice's text stands in a block of code, where
/// it is neither markup nor a mention.
HttpRequest webhook_request(const Notice& notice, const std::string& link, const Address& address,
                            const NotifySettings& settings);

}  // namespace archgrid

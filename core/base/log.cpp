#define FMT_HEADER_ONLY
#include "core/base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include "core/base/console.hpp"

namespace archgrid {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance("", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
  return instance;
}

}  // namespace

void log_info(std::string_view message) {
  logger().log(spdlog::level::info, spdlog::string_view_t(for_console(message)));
}
void log_warning(std::string_view message) {
  logger().log(spdlog::level::warn, spdlog::string_view_t(for_console(message)));
}
void log_only_warnings() { logger().set_level(spdlog::level::warn); }

}  // namespace archgrid

#include "agent/steps/sanitizer.hpp"

#include <re2/re2.h>

namespace archgrid {

Strings under_sanitizer(SanitizerTool tool, const Strings& argv) {
  Strings wrapped{"compute-sanitizer", "--tool", name_of(tool), "--target-processes", "all", "--error-exitcode", "99"};
  wrapped.insert(wrapped.end(), {"--require-cuda-init", "no"});  // a step may only compare files
  wrapped.insert(wrapped.end(), argv.begin(), argv.end());
  return wrapped;
}

bool is_sanitizer_summary_of_errors(std::string_view line) {
  static const RE2 summary(R"(========= (?:ERROR SUMMARY: |RACECHECK SUMMARY: .*\()[1-9]\d* error)", RE2::Latin1);
  return RE2::PartialMatch({line.data(), line.size()}, summary);
}

std::optional<HostLack> lack_told_by_sanitizer(std::string_view line) {
  static const RE2 refusal(
      R"(========= (?:Error: )?(Device not supported|Failed to initialize WDDM debugger interface|)"
      R"(Unable to find injection library|Internal Sanitizer Error))",
      RE2::Latin1);
  std::string words;
  if (!RE2::PartialMatch({line.data(), line.size()}, refusal, &words)) return std::nullopt;
  return HostLack{
      .reason = "compute-sanitizer does not work on this host: " + words,
      .advice =
          "Under WSL 2, run the toolkit's EnableDebuggerInterface.bat as an administrator. Elsewhere, use a "
          "toolkit that knows the card, outside gVisor, or leave this cell out of 'sanitize'."};
}

}  // namespace archgrid

#include "agent/reuse/compile_flags.hpp"

#include <re2/re2.h>

namespace archgrid {

bool is_host_flag(const std::string& word) {
  static const RE2 flag(
      R"(-(O([0-3sgz]|fast)?|g([0-3]|gdb[0-3]?|dwarf-\d|line-tables-only)?|std=[\w+]+|stdlib=[\w+]+|pthread|pipe|w|ansi|)"
      R"(pedantic(-errors)?|W[\w=+-]*|Wp,-[DU]_FORTIFY_SOURCE(=\d)?|Wp,-D_GLIBCXX_ASSERTIONS|)"
      R"(shared|rdynamic|Wl,.+|L.+|l[\w+.-]+|)"  // for the linker, which does not run
      R"(m(no-)?(32|64|sse[\d.]*|ssse3|avx\w*|fma|f16c|bmi2?|popcnt|omit-leaf-frame-pointer)|)"
      R"(m(arch|tune|cpu|cmodel|fpmath|prefer-vector-width|branch-protection|tls-dialect)=[\w.+-]+|)"
      R"(f(no-)?(PIC|pic|PIE|pie|openmp(-simd|=\w+)?|exceptions|rtti|permissive|wrapv|common|builtin(-\w+)?|plt|)"
      R"((un)?signed-char|fast-math|finite-math-only|math-errno|trapping-math|rounding-math|fp-contract=\w+|)"
      R"(unsafe-math-optimizations|cx-limited-range|float-store|unroll(-all)?-loops|peel-loops|tree-[a-z-]+|)"
      R"(inline(-functions)?|strict-(aliasing|overflow)|omit-frame-pointer|function-sections|data-sections|lto(=\w+)?|)"
      R"(fat-lto-objects|visibility=\w+|visibility-inlines-hidden|semantic-interposition|cf-protection(=\w+)?|)"
      R"(stack-protector(-\w+)?|stack-clash-protection|asynchronous-unwind-tables|sanitize=[a-z,-]+|gnu-unique|)"
      R"(var-tracking(-assignments)?|diagnostics-color(=\w+)?|diagnostics-show-option|color-diagnostics|)"
      R"((message-length|template-depth|template-backtrace-limit|max-errors|inline-limit)[=-]\d+|)"
      R"((debug|file|macro)-prefix-map=.+)))");
  return RE2::FullMatch(word, flag);
}

// nvcc's long and short names differ only in their dashes here.

bool is_nvcc_flag(const std::string& word) {
  static const RE2 flag(
      R"(--?(forward-unknown-to-host-(compiler|linker)|forward-unknown-opts|G|device-debug|lineinfo|generate-line-info|)"
      R"(use_fast_math|(expt-)?extended-lambda|expt-relaxed-constexpr|restrict|Wno-deprecated-gpu-targets|)"
      R"(allow-unsupported-compiler|display-error-number|extra-device-vectorization|res(ource)?-usage|debug|)"
      R"(disable-warnings|Wreorder|Wext-lambda-captures-this|src-in-ptx|source-in-ptx))");
  return RE2::FullMatch(word, flag);
}

bool is_nvcc_setting(const std::string& name) {
  static const RE2 setting(
      R"(--?(gencode|generate-code|arch|gpu-architecture|code|gpu-code|std|rdc|relocatable-device-code|cudart|t|threads|)"
      R"(maxrregcount|fmad|ftz|prec-div|prec-sqrt|default-stream|Werror|diag-(suppress|warn|error)|compress-mode|)"
      R"(split-compile|machine|optimize|static-global-template-stub|device-entity-has-hidden-visibility))");
  return RE2::FullMatch(name, setting);
}

bool is_device_tool_flag(const std::string& word) {
  static const RE2 flag(
      R"(-v|--verbose|-O[0-3]|-w|--?warn-[a-z-]+|-Werror|-dlcm=\w+|--?compress-all|--display_error_number|)"
      R"(--diag_(suppress|warning|error)=\w+|--?(maxrregcount|register-usage-level)=\d+)");
  return RE2::FullMatch(word, flag);
}

}  // namespace archgrid

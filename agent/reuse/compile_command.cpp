#include "agent/reuse/compile_command.hpp"

#include <re2/re2.h>

#include <deque>

#include "core/base/mapped_file.hpp"
#include "core/model/values.hpp"

namespace archgrid {
namespace {

/// Flags of GCC and Clang that stand alone, and make them neither read nor write a further file.
bool is_host_flag(const std::string& word) {
  static const RE2 flag(
      R"(-(O([0-3sgz]|fast)?|g([0-3]|gdb[0-3]?|dwarf-\d|line-tables-only)?|std=[\w+]+|stdlib=[\w+]+|pthread|pipe|w|ansi|)"
      R"(pedantic(-errors)?|W[\w=+-]*|Wp,-[DU]_FORTIFY_SOURCE(=\d)?|m(no-)?(32|64|sse[\d.]*|ssse3|avx\w*|fma|f16c|bmi2?|popcnt)|)"
      R"(m(arch|tune|cpu|cmodel|fpmath|prefer-vector-width)=[\w.+-]+|)"
      R"(f(no-)?(PIC|pic|PIE|pie|openmp(-simd|=\w+)?|exceptions|rtti|permissive|wrapv|common|builtin|plt|signed-char|)"
      R"(fast-math|finite-math-only|math-errno|trapping-math|fp-contract=\w+|unroll-loops|tree-vectorize|)"
      R"(inline(-functions)?|strict-aliasing|omit-frame-pointer|function-sections|data-sections|lto(=\w+)?|)"
      R"(fat-lto-objects|visibility=\w+|visibility-inlines-hidden|semantic-interposition|cf-protection(=\w+)?|)"
      R"(stack-protector(-\w+)?|stack-clash-protection|asynchronous-unwind-tables|sanitize=[a-z,-]+|)"
      R"(diagnostics-color(=\w+)?|color-diagnostics|(message-length|template-depth|template-backtrace-limit)=\d+|)"
      R"((debug|file|macro)-prefix-map=.+)))");
  return RE2::FullMatch(word, flag);
}

/// The same of nvcc, whose long and short names differ only in their dashes here.
bool is_nvcc_flag(const std::string& word) {
  static const RE2 flag(
      R"(--?(forward-unknown-to-host-(compiler|linker)|forward-unknown-opts|G|device-debug|lineinfo|generate-line-info|)"
      R"(use_fast_math|(expt-)?extended-lambda|expt-relaxed-constexpr|restrict|Wno-deprecated-gpu-targets|)"
      R"(allow-unsupported-compiler|display-error-number|extra-device-vectorization|res(ource)?-usage))");
  return RE2::FullMatch(word, flag);
}

/// nvcc's options whose value is a word, a number or a list of targets.
bool is_nvcc_setting(const std::string& name) {
  static const RE2 setting(
      R"(--?(gencode|generate-code|arch|gpu-architecture|code|gpu-code|std|rdc|relocatable-device-code|cudart|t|threads|)"
      R"(maxrregcount|fmad|ftz|prec-div|prec-sqrt|default-stream|Werror|diag-(suppress|warn|error)|compress-mode))");
  return RE2::FullMatch(name, setting);
}

/// What nvcc may hand to ptxas, cudafe and fatbinary.
bool is_device_tool_flag(const std::string& word) {
  static const RE2 flag(
      R"(-v|--verbose|-O[0-3]|-w|--?warn-[a-z-]+|-Werror|-dlcm=\w+|--?compress-all|--display_error_number|)"
      R"(--diag_(suppress|warning|error)=\w+)");
  return RE2::FullMatch(word, flag);
}

/// Skips the links through which ccache stands in for a compiler.
fs::path real_program(const fs::path& name, const Environment& environment) {
  if (name.has_parent_path() && resolved(name).filename() != "ccache") return resolved(name);
  for (const auto& folder : split(value_of(environment, "PATH"), ":")) {
    const auto program = resolved(find_program(name.filename(), folder));
    if (!program.empty() && program.filename() != "ccache") return program;
  }
  return {};
}

class CommandReader {
 public:
  CommandReader(const Strings& argv, const Environment& environment, const fs::path& work_folder)
      : environment_(environment), work_folder_(work_folder), words_(argv.begin(), argv.end()) {}

  std::optional<CompileCommand> read() {
    const auto compiler = real_program(take_word(), environment_);
    is_nvcc_ = compiler.filename() == "nvcc";
    if (!add_compiler(compiler) || !read_variables()) return std::nullopt;
    while (!words_.empty()) {
      if (!read_argument()) return std::nullopt;
    }
    if (is_nvcc_ && !add_host_compiler()) return std::nullopt;
    command_.hidden_inputs.push_back(stamp_of(real_program("as", environment_)));
    const bool is_whole = compiles_only_ && lists_headers_ && source_count_ == 1 && !command_.object.empty() &&
                          !command_.dependency_file.empty();
    return is_whole ? std::optional(command_) : std::nullopt;
  }

 private:
  std::string take_word() {
    if (words_.empty()) return {};
    auto word = std::move(words_.front());
    words_.pop_front();
    return word;
  }

  /// A script could read anything.
  bool add_compiler(const fs::path& program) {
    static const RE2 name(R"(nvcc|(\w+-)*(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-[\d.]+)?)");
    command_.hidden_inputs.push_back(stamp_of(program));
    return RE2::FullMatch(program.filename().string(), name) && fs::is_regular_file(program) &&
           !stays_inside(program.lexically_relative(work_folder_)) &&
           MappedFile(program).bytes().starts_with("\177ELF");
  }

  bool add_host_compiler() {
    if (host_compiler_.empty()) host_compiler_ = value_of(environment_, "NVCC_CCBIN");
    if (host_compiler_.empty() || fs::is_directory(host_compiler_)) host_compiler_ /= "gcc";
    return add_compiler(real_program(host_compiler_, environment_));
  }

  bool read_variables() {
    static const RE2 steers_compiler(
        R"(GCC_EXEC_PREFIX|COMPILER_PATH|CCC_OVERRIDE_OPTIONS|(SUNPRO_)?DEPENDENCIES(_OUTPUT)?|LD_PRELOAD|)"
        R"((PTXAS|CUDAFE|OCG|OPENCC|NVVM|CICC)_FLAGS|CICC_PATH|NVVMIR_LIBRARY_DIR|(SYSTEM_)?INCLUDES)");
    for (const auto& [name, value] : environment_) {
      if (!value.empty() && RE2::FullMatch(name, steers_compiler)) return false;
    }
    for (const auto* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
      add_folders(value_of(environment_, name), ":");
    return !is_nvcc_ || (add_words(value_of(environment_, "NVCC_PREPEND_FLAGS"), words_.begin()) &&
                         add_words(value_of(environment_, "NVCC_APPEND_FLAGS"), words_.end()));
  }

  /// Of a text that holds arguments, with no quoting but plain double quotes.
  bool add_words(const std::string& text, const std::deque<std::string>::iterator& place) {
    static const RE2 quoted_word(R"(\s*((?:[^\s"'\\]|"[^"\\]*")+))");
    command_.hidden_inputs.push_back(text);
    re2::StringPiece rest(text);
    Strings words;
    for (std::string word; RE2::Consume(&rest, quoted_word, &word); words.push_back(word)) std::erase(word, '"');
    words_.insert(place, words.begin(), words.end());
    return trim({rest.data(), rest.size()}).empty();
  }

  void add_folders(const std::string& list, std::string_view separators) {
    for (const auto& folder : split(list, separators)) command_.include_folders.emplace_back(folder);
  }

  bool read_host_flag(const std::string& word) {
    // The cache may move to another processor, but not within one boot.
    if (word.ends_with("=native")) command_.hidden_inputs.push_back(read_file("/proc/sys/kernel/random/boot_id"));
    return is_host_flag(word);
  }

  bool read_argument() {
    static const RE2 source(R"([^-@].*\.(c|cc|cpp|cxx|C|cu))");
    static const RE2 joined_value(R"((-[DUI])(.+))");
    static const RE2 value_after_sign(R"((-[\w-]+)=(.*))");
    const auto word = take_word();
    if (word == "-c" || (is_nvcc_ && word == "-dc")) return compiles_only_ = true;
    if (word == "-MD") return lists_headers_ = true;
    // Clang reads more for CUDA than it lists.
    if (RE2::FullMatch(word, source)) return ++source_count_ == 1 && (is_nvcc_ || !word.ends_with(".cu"));
    // nvcc's -Werror takes a value.
    if (word == "-MP" || (is_nvcc_ && is_nvcc_flag(word)) || (!(is_nvcc_ && word == "-Werror") && read_host_flag(word)))
      return true;
    std::string name;
    std::string value;
    if (RE2::FullMatch(word, joined_value, &name, &value) ||
        (is_nvcc_ && RE2::FullMatch(word, value_after_sign, &name, &value)))
      return read_option(name, value);
    return read_option(word, take_word());
  }

  bool read_option(const std::string& name, const std::string& value) {
    if (value.empty() || value.starts_with('@')) return false;
    if (name == "-o") return std::exchange(command_.object, value).empty();
    if (name == "-MF") return std::exchange(command_.dependency_file, value).empty();
    if (name == "-x") return value == "c" || value == "c++" || (is_nvcc_ && value == "cu");
    if (name == "-D") return lowercase(value).find("incbin") == std::string::npos;
    if (name == "-U" || name == "-MT" || name == "-MQ" || name == "-include") return true;
    if (name == "-I" || name == "-isystem" || name == "-iquote" || name == "-idirafter") {
      add_folders(value, is_nvcc_ ? "," : "");
      return true;
    }
    return is_nvcc_ && read_nvcc_option(name, value);
  }

  bool read_nvcc_option(const std::string& name, const std::string& value) {
    static const RE2 plain_value(R"([\w=,+\[\]"-]+)");
    const auto flags = split(value, ", \"");
    if (name == "-ccbin" || name == "--compiler-bindir") return std::exchange(host_compiler_, value).empty();
    if (name == "-optf" || name == "--options-file")
      return ++options_file_count_ < 10 && add_words(read_file(value), words_.begin());
    if (name == "-Xcompiler" || name == "--compiler-options")
      return std::ranges::all_of(flags, [&](const std::string& flag) { return read_host_flag(flag); });
    if (contains(Strings{"-Xptxas", "--ptxas-options", "-Xcudafe", "-Xfatbin"}, name))
      return std::ranges::all_of(flags, is_device_tool_flag);
    return is_nvcc_setting(name) && RE2::FullMatch(value, plain_value);
  }

  const Environment& environment_;
  const fs::path& work_folder_;
  std::deque<std::string> words_;  // yet to be read
  CompileCommand command_;
  fs::path host_compiler_;
  bool is_nvcc_ = false;
  bool compiles_only_ = false;
  bool lists_headers_ = false;
  int source_count_ = 0;
  int options_file_count_ = 0;
};

}  // namespace

std::optional<CompileCommand> understand_compile(const Strings& argv, const Environment& environment,
                                                 const fs::path& work_folder) {
  return CommandReader(argv, environment, work_folder).read();
}

}  // namespace archgrid

#include "agent/reuse/compile_command.hpp"

#include <re2/re2.h>

#include <deque>
#include <map>

#include "agent/reuse/compile_flags.hpp"
#include "core/base/mapped_file.hpp"
#include "core/model/values.hpp"

namespace archgrid {
namespace {

/// Skips the links through which ccache stands in for a compiler.
fs::path real_program(const fs::path& name, const Environment& environment) {
  if (name.has_parent_path() && resolved(name).filename() != "ccache") return resolved(name);
  for (const auto& folder : split(value_of(environment, "PATH"), ":")) {
    const auto program = resolved(find_program(name.filename(), folder));
    if (!program.empty() && program.filename() != "ccache") return program;
  }
  return {};
}

/// In the words that ccache knows. The cache must learn of the system's headers too, and make is none the worse for
/// them.
Strings in_plain_words(Strings argv) {
  static const std::map<std::string, std::string> plain_words{{"-MMD", "-MD"},
                                                              {"--generate-dependencies-with-compile", "-MD"},
                                                              {"--generate-nonsystem-dependencies-with-compile", "-MD"},
                                                              {"--dependency-output", "-MF"},
                                                              {"--dependency-target-name", "-MT"},
                                                              {"--generate-dependency-targets", "-MP"},
                                                              {"--compile", "-c"},
                                                              {"--device-c", "-dc"},
                                                              {"--output-file", "-o"}};
  for (auto& word : argv) {
    if (plain_words.contains(word)) word = plain_words.at(word);
  }
  return argv;
}

/// conda's Python names a folder with its linker, and a compile would also look there for its own programs.
bool holds_only_linker(const fs::path& folder) {
  const auto is_harmless = [](const fs::path& file) { return file.filename() == "ld" || file.filename() == "README"; };
  return fs::is_directory(folder) && std::ranges::all_of(paths_matching(folder, "*"), is_harmless);
}

bool is_harmless_definition(const std::string& text) { return lowercase(text).find("incbin") == std::string::npos; }

/// Not a device, a pipe or the standard output.
bool can_be_plain_file(const fs::path& path) {
  const auto status = fs::symlink_status(path);
  return path != "-" && (!fs::exists(status) || fs::is_regular_file(status));
}

class CommandReader {
 public:
  CommandReader(const Strings& argv, const Environment& environment, const fs::path& work_folder)
      : environment_(environment), work_folder_(work_folder), words_(argv.begin(), argv.end()) {
    command_.argv = argv;
  }

  std::variant<CompileCommand, CacheObstacle> read(const fs::path& spare_dependency_file) {
    const auto compiler = real_program(take_word(), environment_);
    is_nvcc_ = compiler.filename() == "nvcc";
    if (!add_compiler(compiler)) return CacheObstacle{"the compiler " + command_.argv.at(0)};
    if (const auto name = read_variables(); !name.empty()) return CacheObstacle{"the variable " + name};
    while (!words_.empty()) {
      if (const auto word = words_.front(); !read_argument()) return CacheObstacle{"the argument " + word + value_};
    }
    if (is_nvcc_ && !add_host_compiler()) return CacheObstacle{"the host compiler " + host_compiler_.string()};
    command_.hidden_inputs.push_back(stamp_of(real_program("as", environment_)));
    if (!compiles_only_ || command_.source.empty()) return CacheObstacle{"a command that compiles no file"};
    if (describes_rule_ && !lists_headers_) return CacheObstacle{"-MF, -MT or -MP without -MD"};
    name_outputs(spare_dependency_file);
    for (const auto& file : {command_.object, command_.dependency_file}) {
      if (!can_be_plain_file(file)) return CacheObstacle{"the output " + file.string()};
    }
    return command_;
  }

 private:
  /// By the compilers' own defaults.
  void name_outputs(const fs::path& spare_dependency_file) {
    auto& argv = command_.argv;
    if (command_.object.empty()) {
      command_.object = command_.source.filename().replace_extension(".o");
      argv.insert(argv.end(), {"-o", command_.object});
    }
    if (!lists_headers_) argv.emplace_back("-MD");
    if (command_.dependency_file.empty()) {
      const auto beside_object = fs::path(command_.object).replace_extension(".d");
      command_.dependency_file = lists_headers_ ? beside_object : spare_dependency_file;
      argv.insert(argv.end(), {"-MF", command_.dependency_file});
    }
  }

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

  /// Returns the name of one that is in the way.
  std::string read_variables() {
    static const RE2 steers_compiler(
        R"(GCC_EXEC_PREFIX|COMPILER_PATH|CCC_OVERRIDE_OPTIONS|(SUNPRO_)?DEPENDENCIES(_OUTPUT)?|LD_PRELOAD|)"
        R"((PTXAS|CUDAFE|OCG|OPENCC|NVVM|CICC)_FLAGS|CICC_PATH|NVVMIR_LIBRARY_DIR|(SYSTEM_)?INCLUDES)");
    for (const auto& [name, value] : environment_) {
      if (!value.empty() && RE2::FullMatch(name, steers_compiler)) return name;
    }
    for (const auto* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
      add_folders(value_of(environment_, name), ":");
    if (!is_nvcc_) return {};
    if (!add_words(value_of(environment_, "NVCC_PREPEND_FLAGS"), words_.begin())) return "NVCC_PREPEND_FLAGS";
    return add_words(value_of(environment_, "NVCC_APPEND_FLAGS"), words_.end()) ? "" : "NVCC_APPEND_FLAGS";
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
    return is_host_flag(word) || (word.starts_with("-D") && word.size() > 2 && is_harmless_definition(word));
  }

  bool read_argument() {
    static const RE2 source(R"([^-@].*\.(c|cc|cpp|cxx|C|cu))");
    static const RE2 joined_value(R"((-[DUI]|-M[FT]|-isystem|-iquote)([^=].*))");
    static const RE2 value_after_sign(R"((-[\w-]+)=(.*))");
    const auto word = take_word();
    value_.clear();
    if (word == "-c" || (is_nvcc_ && word == "-dc")) return compiles_only_ = true;
    if (word == "-MD") return lists_headers_ = true;
    // Clang reads more for CUDA than it lists.
    if (RE2::FullMatch(word, source))
      return std::exchange(command_.source, word).empty() && (is_nvcc_ || !word.ends_with(".cu"));
    if (word == "-MP") return describes_rule_ = true;
    // nvcc's -Werror takes a value.
    if ((is_nvcc_ && is_nvcc_flag(word)) || (!(is_nvcc_ && word == "-Werror") && read_host_flag(word))) return true;
    std::string name;
    std::string value;
    if (RE2::FullMatch(word, joined_value, &name, &value) ||
        (is_nvcc_ && RE2::FullMatch(word, value_after_sign, &name, &value)))
      return read_option(name, value);
    value = take_word();
    if (!value.starts_with('-') || word.starts_with("-X")) value_ = " " + value;
    return read_option(word, value);
  }

  bool read_option(const std::string& name, const std::string& value) {
    if (value.empty() || value.starts_with('@')) return false;
    if (name == "-o") return std::exchange(command_.object, value).empty();
    if (name.starts_with("-M")) describes_rule_ = true;
    if (name == "-MF") return std::exchange(command_.dependency_file, value).empty();
    if (name == "-x") return value == "c" || value == "c++" || (is_nvcc_ && value == "cu");
    if (name == "-D") return is_harmless_definition(value);
    if (name == "-B") return !is_nvcc_ && holds_only_linker(value);
    if (name == "-U" || name == "-L" || name == "-MT" || name == "-MQ" || name == "-include") return true;
    if (name == "-I" || name == "-isystem" || name == "-iquote" || name == "-idirafter") {
      add_folders(value, is_nvcc_ ? "," : "");
      return true;
    }
    return is_nvcc_ && read_nvcc_option(name, value);
  }

  bool read_nvcc_option(const std::string& name, const std::string& value) {
    static const RE2 plain_value(R"([\w=,+\[\]"-]+)");
    const auto flags = split(value, ", \"'");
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
  bool describes_rule_ = false;
  std::string value_;  // of the last argument, for a message
  int options_file_count_ = 0;
};

}  // namespace

std::variant<CompileCommand, CacheObstacle> understand_compile(const Strings& argv, const Environment& environment,
                                                               const fs::path& work_folder,
                                                               const fs::path& spare_dependency_file) {
  return CommandReader(in_plain_words(argv), environment, work_folder).read(spare_dependency_file);
}

}  // namespace archgrid

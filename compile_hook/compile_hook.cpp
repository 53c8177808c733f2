// Hands each compile of a build to the program that ARCHGRID_COMPILE names, however the build has found its compiler.
// Stand-ins on the PATH would miss $CUDA_HOME/bin/nvcc, and mislead builds that look for the toolkit beside nvcc.

#include <alloca.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <initializer_list>
#include <span>
#include <string_view>

namespace {

constexpr auto launcher_variable = "ARCHGRID_COMPILE";

std::string_view after_last(char separator, std::string_view text) {
  text.remove_prefix(text.rfind(separator) + 1);
  return text;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Also with a platform or a version, as in x86_64-linux-gnu-g++-13.
bool is_compiler(std::string_view name) {
  name.remove_suffix(name.size() - (name.find_last_not_of("-.0123456789") + 1));
  return is_among(after_last('-', name), {"nvcc", "gcc", "g++", "cc", "c++", "clang", "clang++"});
}

bool asks_for_object(std::string_view word) { return is_among(word, {"-c", "-dc", "--compile", "--device-c"}); }

/// What autoconf, CMake and Meson compile to try things out is small, never comes again, and often fails.
bool names_trial(std::string_view word) {
  const std::initializer_list<std::string_view> marks{"conftest.", "cmTC_", "CompilerId", "meson-private/"};
  return std::ranges::any_of(marks, [&](std::string_view mark) { return word.find(mark) != std::string_view::npos; });
}

/// glibc gives a constructor the arguments of `main`. If the launcher cannot be started, the compiler goes on.
[[gnu::constructor]] void hand_over_compile(int argc, char** argv) {
  const auto name = after_last('/', program_invocation_name);
  char* launcher = is_compiler(name) ? std::getenv(launcher_variable) : nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives it as a number
  auto* program = reinterpret_cast<char*>(getauxval(AT_EXECFN));
  if (launcher == nullptr || program == nullptr || after_last('/', program) != name) return;
  unsetenv(launcher_variable);  // what a compiler starts is its own affair

  const std::span words(argv + 1, static_cast<std::size_t>(argc) - 1);
  if (std::ranges::none_of(words, asks_for_object) || std::ranges::any_of(words, names_trial)) return;
  auto* command = static_cast<char**>(alloca((words.size() + 3) * sizeof(char*)));
  command[0] = launcher;
  command[1] = program;
  *std::ranges::copy(words, command + 2).out = nullptr;
  execv(launcher, command);
}

}  // namespace

/// AddressSanitizer would refuse to start a program behind a preloaded library.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl37-c,cert-dcl51-cpp): its own name
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() { return "verify_asan_link_order=0"; }

#include "agent/witness/readable_names.hpp"

#include <cxxabi.h>
#include <sys/time.h>

#include <fstream>
#include <iostream>
#include <memory>

#include "core/base/line_splitter.hpp"
#include "process/process.hpp"

namespace archgrid {
namespace {

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return {};  // or a kernel called f would be "float"
  const itimerval limit{.it_value = timeval{.tv_usec = 500'000}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  const std::unique_ptr<char, decltype(&std::free)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                         std::free);
  return text ? text.get() : "";
}

}  // namespace

std::map<std::string, KernelName> readable_names(const Strings& symbols, const fs::path& temporary_parent,
                                                 const std::stop_token& stop) {
  std::map<std::string, KernelName> names;
  for (const auto& symbol : symbols) names[symbol] = name_kernel(symbol, "");
  if (symbols.empty()) return names;
  const TemporaryFolder folder(temporary_parent);
  write_file(folder.path() / "symbols", join(symbols, "\n") + "\n");
  auto next = symbols.begin();
  LineSplitter lines([&](std::string_view name) {
    if (next != symbols.end()) names[*next++].name = name;
  });
  run_process(
      {.argv = {"/proc/self/exe", "name-kernels", folder.path() / "symbols"}},
      [&](std::string_view bytes) { lines.feed(bytes); }, stop, [](std::string_view /*errors*/) {});
  return names;
}

void print_readable_names(const fs::path& symbols_file) {
  std::ifstream symbols(symbols_file);
  for (std::string symbol; std::getline(symbols, symbol);)
    std::cout << name_kernel(symbol, demangled(std::string(mangled_part(symbol)))).name << '\n' << std::flush;
}

}  // namespace archgrid

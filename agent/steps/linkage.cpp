#include "agent/steps/linkage.hpp"

#include <re2/re2.h>

#include "core/base/file_slice.hpp"
#include "core/base/mapped_file.hpp"
#include "core/base/version.hpp"
#include "core/binaries/elf_file.hpp"

namespace archgrid {
namespace {

constexpr std::size_t files_per_call = 200;

void read_line(const std::string& line, Linkage& linkage) {
  static const RE2 found(R"(\t(\S+) => (/.*) \(0x\w+\))", RE2::Latin1);
  static const RE2 missing(R"(\t(\S+) => not found)", RE2::Latin1);
  static const RE2 too_old(R"(([^/\s]+): version `(\S+)' not found)", RE2::Latin1);
  std::string name;
  std::string detail;
  if (RE2::FullMatch(line, found, &name, &detail)) linkage.libraries.emplace(name, detail);
  if (RE2::FullMatch(line, missing, &name)) linkage.unresolved.insert(name);
  if (RE2::PartialMatch(line, too_old, &name, &detail)) linkage.unresolved.insert(detail + " in " + name);
}

}  // namespace

Linkage read_linkage(const Strings& files, const StepRunner& runner) {
  Linkage linkage;
  auto environment = runner.environment;
  environment["LC_ALL"] = "C";
  for (std::size_t first = 0; first < files.size(); first += files_per_call) {
    Strings argv{"ldd", "--"};
    for (auto index = first; index < std::min(first + files_per_call, files.size()); ++index)
      argv.push_back("./" + files[index]);
    const auto answer = capture_process(
        runner.surroundings.wrap({argv, runner.directory, environment, std::chrono::minutes(10)}), runner.stop);
    // It exits with 1 for a static program.
    if (answer.outcome.kind != ProcessOutcome::Kind::exited || answer.outcome.code > 1)
      throw std::runtime_error("ldd " + answer.outcome.describe());
    for (const auto& line : split(answer.output + answer.errors, "\n")) read_line(line, linkage);
  }
  return linkage;
}

bool is_redistributable(const std::string& name) {
  static const RE2 library(
      R"(lib(cu(dart|blas|dnn|fft|rand|solver|sparse|tensor|statevec)|nccl|npp|nvrtc|nvJitLink)\S*)");
  return RE2::FullMatch(name, library);
}

Strings cuda_libraries_of(const Linkage& linkage, const Surroundings& surroundings) {
  std::set<std::string> files;
  for (const auto& [name, file] : linkage.libraries) {
    if (!is_redistributable(name)) continue;
    files.insert(surroundings.is_image() ? file : surroundings.as_seen_inside(resolved(surroundings.on_host(file))));
  }
  return {files.begin(), files.end()};
}

std::string glibc_needed_by(const Strings& files, const StepRunner& runner) {
  static const RE2 symbol_version(R"(\x00GLIBC_(\d+\.\d+))", RE2::Latin1);
  std::string newest;
  for (const auto& name : files) {
    const auto path = runner.directory / name;
    if (!runner.surroundings.holds(path) || !is_linked_file(path)) continue;
    try {
      const MappedFile file(path);
      const ElfFile elf(file.bytes());
      const auto* names = elf.find(".dynstr");
      auto rest = names == nullptr ? re2::StringPiece() : re2::StringPiece(names->bytes.data(), names->bytes.size());
      for (std::string version; RE2::FindAndConsume(&rest, symbol_version, &version);) {
        if (compare_versions(version, newest) > 0) newest = version;
      }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the tester's loader has the last word
    }
  }
  return newest;
}

bool is_linked_file(const fs::path& file) {
  if (!fs::is_regular_file(fs::symlink_status(file))) return false;
  const auto header = FileSlice::whole(file).read(0, sizeof(Elf64_Ehdr));
  return is_elf(header) && header.size() == sizeof(Elf64_Ehdr) &&
         (header[offsetof(Elf64_Ehdr, e_type)] == ET_EXEC || header[offsetof(Elf64_Ehdr, e_type)] == ET_DYN);
}

}  // namespace archgrid

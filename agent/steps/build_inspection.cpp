#include "agent/steps/build_inspection.hpp"

#include <set>

#include "agent/steps/linkage.hpp"
#include "core/base/format.hpp"
#include "core/base/mapped_file.hpp"
#include "core/binaries/binary_reader.hpp"
#include "core/binaries/elf_file.hpp"

namespace archgrid {
namespace {

std::int64_t written_at(const fs::path& file) { return fs::last_write_time(file).time_since_epoch().count(); }

std::vector<Binary> read_named(const StepRunner& runner, const Strings& patterns) {
  const auto& folder = runner.directory;
  std::set<fs::path> files;
  for (const auto& pattern : patterns) {
    auto paths = paths_named(folder, pattern);
    std::erase_if(paths, [&](const fs::path& path) { return !runner.surroundings.holds(path); });
    if (paths.empty()) throw InputError(formatted("the build did not make {}, which 'binaries' names", pattern));
    for (const auto& path : paths) {
      for (const auto& file : fs::is_directory(path) ? find_binary_files(path) : Paths{path})
        files.insert(file.lexically_normal());
    }
  }
  std::vector<Binary> binaries;
  for (const auto& file : files) {
    std::ranges::move(read_binaries_in_file(file, file.lexically_relative(folder.lexically_normal())),
                      std::back_inserter(binaries));
  }
  return binaries;
}

Outcome judge(const std::vector<Binary>& binaries, const BuildRequest& request, const StepRunner& runner) {
  auto outcome = check_build(binaries, request);
  for (const auto& binary : outcome.evidence.binaries) {
    runner.note(formatted(
        "{} holds {}{}", binary.path, binary.targets.empty() ? "no known target" : join(binary.targets, ", "),
        binary.verdict ? formatted(": {} on {}", name_of(*binary.verdict), request.target.card->name()) : ""));
  }
  for (const auto& binary : binaries) {
    for (const auto& note : binary.notes) runner.note(formatted("{}: {}", binary.path, describe(note)));
  }
  return outcome;
}

}  // namespace

BuildInspection::BuildInspection(fs::path source_root) : source_root_(std::move(source_root)) {
  for (const auto& file : find_binary_files(source_root_))
    source_binaries[file.lexically_relative(source_root_)] = written_at(file);
}

bool BuildInspection::came_with_source(const fs::path& file) const {
  const auto found = source_binaries.find(file.lexically_relative(source_root_));
  return found != source_binaries.end() && found->second == written_at(file);
}

void BuildInspection::note_compilers_of_objects() {
  for (const auto& file : find_binary_files(source_root_)) {
    if (file.extension() != ".o" || came_with_source(file)) continue;
    try {
      const MappedFile object(file);
      const ElfFile elf(object.bytes());
      if (elf.find(".nv_fatbin") != nullptr || elf.find("__nv_relfatbin") != nullptr)
        host_compilers_.add({.is_linked = false, .compilers = compilers_of(elf)});
    } catch (const InputError&) {
      continue;  // what it was linked into still tells
    }
  }
}

std::vector<Binary> BuildInspection::read_made(const fs::path& step_folder, Strings& warnings) const {
  std::vector<Binary> products;
  std::vector<Binary> pieces;
  std::vector<Binary> without_modules;
  for (const auto& file : find_binary_files(source_root_)) {
    if (came_with_source(file)) continue;
    try {
      for (auto& binary : read_binaries_in_file(file, file.lexically_relative(step_folder.lexically_normal()))) {
        if (!counted_modules(binary).empty()) {
          (binary.is_linked || file.extension() == ".a" ? products : pieces).push_back(std::move(binary));
        } else if (!binary.notes.empty()) {
          without_modules.push_back(std::move(binary));
        }
      }
    } catch (const InputError& error) {
      if (warnings.size() < 5) warnings.push_back(formatted("not inspected: {}", error.what()));
    }
  }
  // Objects are judged in what they were linked into, if anything was.
  if (!products.empty()) return products;
  return pieces.empty() ? without_modules : pieces;
}

Outcome BuildInspection::inspect(const std::optional<Strings>& named, const BuildRequest& request,
                                 const StepRunner& runner) {
  if (named && named->empty()) return {CellState::built};
  Strings warnings;
  std::vector<Binary> binaries;
  try {
    if (!runner.surroundings.holds(source_root_)) throw InputError("the build has replaced its own source folder");
    binaries = named ? read_named(runner, *named) : read_made(runner.directory, warnings);
  } catch (const InputError& error) {
    if (request.strictness == Strictness::warn) return {.state = CellState::built, .warnings = {error.what()}};
    return {
        .state = CellState::wrong_binary, .reason = error.what(), .fix = "Make 'binaries' name what the build makes."};
  }

  auto outcome = judge(binaries, request, runner);
  outcome.warnings.insert(outcome.warnings.end(), warnings.begin(), warnings.end());
  Strings listed;
  for (const auto& binary : outcome.evidence.binaries) listed.push_back(binary.path);
  outcome.evidence.libraries = cuda_libraries_of(read_linkage(listed, runner), runner.surroundings);
  if (!binaries.empty()) note_compilers_of_objects();
  for (const auto& binary : binaries) {
    if (!counted_modules(binary).empty() || binary.notes.empty()) host_compilers_.add(binary);
    // What follows a colon may be a member of an archive.
    const auto& path = binary.path;
    const auto file = is_present(runner.directory / path) ? path : path.substr(0, path.find(':'));
    if (device_files_.empty() || device_files_.back() != file) device_files_.push_back(file);
  }
  return outcome;
}

Outcome inspect_again(const Strings& device_files, const BuildRequest& request, const StepRunner& runner) {
  return judge(read_named(runner, device_files), request, runner);
}

}  // namespace archgrid

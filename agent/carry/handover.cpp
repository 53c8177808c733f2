#include "agent/carry/handover.hpp"

#include "agent/carry/carried_files.hpp"
#include "agent/inventory/platform.hpp"
#include "agent/steps/linkage.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

Strings file_names_of(const Strings& paths) {
  std::set<std::string> names;
  for (const auto& path : paths) names.insert(fs::path(path).filename());
  return {names.begin(), names.end()};
}

Strings linked_files_of(const CarriedFiles& carried, const fs::path& step_folder) {
  Strings files;
  for (const auto& member : carried.members()) {
    if (is_linked_file(member.second))
      files.push_back(member.second.lexically_relative(step_folder.lexically_normal()));
  }
  return files;
}

}  // namespace

void record_needs(BuildRecord& record, const Recipe& recipe, const StepRunner& runner) {
  const auto linkage = read_linkage(record.linked_files, runner);
  record.libraries = linkage.libraries;

  record.unresolved = {linkage.unresolved.begin(), linkage.unresolved.end()};
  record.evidence.libraries = cuda_libraries_of(linkage, runner.surroundings);
  if (runner.surroundings.is_image()) return;  // the tests get the same one, with its glibc and programs
  record.needed_glibc = glibc_needed_by(record.linked_files, runner);
  for (const auto& word : words_of_tests(recipe)) {
    if (word.find('/') == std::string::npos && !find_program(word, value_of(runner.environment, "PATH")).empty())
      record.programs.push_back(word);
  }
}

Artifact make_artifact(const fs::path& target, BuildRecord record, const Recipe& recipe, const StepRunner& runner,
                       bool is_for_bundle) {
  const auto root = runner.scratch / "source";
  CarriedFiles carried(root, recipe, runner);
  record.linked_files = linked_files_of(carried, runner.directory);
  record_needs(record, recipe, runner);
  std::erase_if(record.libraries, [&](const auto& library) {
    if (!carried.is_in_source(library.second)) return false;
    carried.add(library.second);
    return true;
  });
  std::erase_if(record.device_files, [&](const std::string& file) {
    return !carried.members().contains(resolved(runner.directory / file).lexically_relative(root));
  });
  for (const auto& word : words_of_tests(recipe)) {
    const auto file = (runner.directory / word).lexically_normal();
    if (std::error_code error; is_for_bundle && carried.is_in_source(file) && fs::is_regular_file(file, error) &&
                               !carried.members().contains(file.lexically_relative(root)))
      record.warnings.push_back(formatted("the tests name {}, which 'carry' leaves out of the bundle", word));
  }
  const auto archive = write_archive(target, carried.members(), Compression::zstd, runner.stop);
  runner.note(formatted("carrying {}, {} bytes once packed: {}", counted(std::ssize(carried.members()), "file"),
                        archive.bytes, archive.sha256));
  return {archive, runner.scratch, std::move(record)};
}

std::optional<Obstacle> obstacle_to_loading(BuildRecord& record, const StepRunner& runner) {
  const auto linkage = read_linkage(record.linked_files, runner);
  Strings missing;
  for (const auto& name : linkage.unresolved) {
    // Such as the driver's, or one that Python has loaded before it needs this file.
    if (!contains(record.unresolved, name)) missing.push_back(name);
  }
  if (!missing.empty()) {
    const auto list = shortened(join(missing, ", "), 500);
    if (list.find("GLIBC_") != std::string::npos)
      return Obstacle{.kind = Obstacle::Kind::old_glibc, .subject = list, .found = own_platform().glibc};
    return Obstacle{Obstacle::Kind::shared_library, list};
  }
  const auto built_with =
      file_names_of(std::exchange(record.evidence.libraries, cuda_libraries_of(linkage, runner.surroundings)));
  for (const auto& name : file_names_of(record.evidence.libraries)) {
    if (!contains(built_with, name))
      record.warnings.push_back(formatted("the tests load {}, which is not what they were built with", name));
  }
  return std::nullopt;
}

std::optional<Obstacle> obstacle_behind_failure(const BuildRecord& record, const Outcome& failure) {
  for (const auto& line : failure.excerpt) {
    for (const auto& program : record.programs) {
      if (line.ends_with(formatted(": {}: command not found", program)))
        return Obstacle{Obstacle::Kind::program, program};
    }
  }
  return std::nullopt;
}

}  // namespace archgrid

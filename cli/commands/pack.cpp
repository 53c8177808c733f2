#include <memory>
#include <set>

#include "agent/carry/bundle_packer.hpp"
#include "agent/folders/work_folder.hpp"
#include "agent/source/checkout.hpp"
#include "cli/commands/commands.hpp"
#include "cli/local_run.hpp"
#include "cli/output/run_text.hpp"
#include "cli/output/status_line.hpp"
#include "core/base/console.hpp"
#include "core/base/format.hpp"
#include "core/base/release.hpp"
#include "core/base/terminal_text.hpp"
#include "core/base/version.hpp"
#include "core/matrix/plan.hpp"

namespace archgrid {
namespace {

struct PackOptions {
  LocalRunOptions run;
  std::string out;
  bool without_libraries = false;
};

BundleManifest manifest_of(const MatrixOptions& file, const Matrix& matrix, const Run& run) {
  BundleManifest manifest{
      .release = std::string(release_version()),
      .origin = BundleOrigin{run.source, run.provenance, Selection{.arch = run.selection.arch}, matrix.canonical_text},
      .step_folder = "."};
  auto& source = manifest.origin.source;
  if (source.kind == SourceKind::bundled) return manifest;
  const auto folder = fs::weakly_canonical(file.path().parent_path() / matrix.source);
  const auto checkout = find_checkout(folder);
  if (!checkout || checkout->repository != source.repository) return manifest;
  if (!matrix.source.empty()) manifest.step_folder = folder.lexically_relative(checkout->root);
  if (!run.provenance.dirty && !checkout->commit.empty()) {
    source.kind = SourceKind::commit;
    source.digest = checkout->commit;
  }
  return manifest;
}

std::string notes_on(const BundleManifest& manifest, const Run& run, const Matrix& matrix) {
  std::string notes;
  for (const auto& cell : run.cells) {
    if (cell.state() != CellState::built)
      notes += formatted("Left out, as it is {}: {}\n", name_of(cell.state()), cell_label(run, cell));
  }
  std::set<std::string> libraries;
  Platform needed;
  for (const auto& cell : manifest.cells) {
    libraries.insert(cell.host_libraries.begin(), cell.host_libraries.end());
    const auto own = cell.artifact.record.needed_platform();
    if (compare_versions(own.glibc, needed.glibc) >= 0) needed = own;
  }
  notes += formatted("It runs on {}{}.\n", describe(needed), needed.glibc.empty() ? "" : " or newer");
  if (!libraries.empty())
    notes +=
        formatted("The machine that runs it needs its own {}.\n", join({libraries.begin(), libraries.end()}, ", "));
  if (!matrix.recipe.carry) notes += "The matrix has no 'carry', so the bundle holds the whole source and build.\n";
  return notes;
}

void write_bundle(const PackOptions& options, const Matrix& matrix, const Run& run, const fs::path& folder) {
  StatusLine status("Packing " + options.out);
  BundlePacker packer(folder, manifest_of(options.run.matrix, matrix, run), !options.without_libraries);
  for (const auto& cell : run.cells) {
    if (cell.state() == CellState::built)
      packer.add(cell.id, cell.values, PlannedCell{cell.values, cell.demand}.build_key());
  }
  const auto& manifest = packer.manifest();
  if (manifest.cells.empty() || std::ranges::count(run.cells, CellState::cancelled, &Cell::state) > 0) {
    status.say("No bundle was written.\n");
    return;
  }
  const auto sha256 = packer.write(options.out);
  status.say(for_console(
      plain_text(formatted("{}{} has {}, in {:.1f} MiB. Its SHA-256 is {}.\n", notes_on(manifest, run, matrix),
                           options.out, counted(std::ssize(manifest.cells), "cell"),
                           static_cast<double>(fs::file_size(options.out)) / (1 << 20), sha256))));
}

int pack(const PackOptions& options) {
  const auto matrix = options.run.matrix.load();
  if (!matrix.recipe.has_tests())
    throw InputError(options.run.matrix.file + " has no test step, so there is nothing to pack");
  check_output_file("--out", options.out, options.run.matrix.file);
  const WorkFolder folder(fs::absolute(options.run.host.work_root), random_work_folder_name());
  auto local = options.run;
  local.host.cards = {"none"};
  local.follow.on_printed = [&](const Run& run) { write_bundle(options, matrix, run, folder.path()); };
  return run_locally(local, matrix, folder.path());
}

}  // namespace

void add_pack_command(const CommandLine& root) {
  const auto options = std::make_shared<PackOptions>();
  const auto command =
      root.subcommand("pack", "Build a matrix into one file, whose tests need only archgrid and a driver");
  options->run.add_to(command);
  command.path_option("--out", options->out, "The bundle to write", CommandLine::Presence::required);
  command.flag("--without-libraries", options->without_libraries, "Leave NVIDIA's libraries out, and list them");
  command.example("Pack the tests for someone who has an sm_120 card",
                  "archgrid pack --only arch=sm_120 --out tests.bundle");
  command.on_run([options] { return pack(*options); });
}

}  // namespace archgrid

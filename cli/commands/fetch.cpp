#include <iostream>
#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "cli/output/status_line.hpp"
#include "core/base/console.hpp"
#include "core/base/digest.hpp"
#include "core/base/file_slice.hpp"
#include "core/base/format.hpp"
#include "core/base/quantities.hpp"
#include "core/base/terminal_text.hpp"
#include "core/base/url.hpp"
#include "core/model/outputs.hpp"

namespace archgrid {
namespace {

struct FetchOptions {
  std::int64_t cell_id = 0;
  std::string out;
  ServerOrDataOptions store;
};

/// It appears only once it is whole.
void fetch_file(ApiReader& api, std::int64_t cell_id, const OutputFile& file, const fs::path& folder) {
  if (!is_output_path(file.path))
    throw std::runtime_error(formatted("the server names a file outside the folder: {}", plain_text(file.path)));
  const auto target = folder / file.path;
  if (fs::is_directory(fs::symlink_status(target))) throw InputError(formatted("{} is a folder", target.string()));
  if (!stays_inside(fs::weakly_canonical(target.parent_path()).lexically_relative(folder)))
    throw InputError(formatted("a link leads {} out of {}", file.path, folder.string()));
  fs::create_directories(target.parent_path());
  const TemporaryFolder drafts(target.parent_path());
  const auto draft = drafts.path() / "draft";
  write_file(draft, "");
  StatusLine status("");
  const auto sha256 = sha256_hex_of_chunks([&] {
    const auto offset = size_of_file(draft);
    if (offset >= file.bytes) return std::string();
    status.set(formatted("{} of {}: {}", describe_bytes(offset), describe_bytes(file.bytes), file.path));
    auto chunk = api(with_query(
        formatted("cells/{}/output", cell_id),
        {{"path", file.path}, {"offset", std::to_string(offset)}, {"limit", std::to_string(FileSlice::chunk_bytes)}}));
    append_to_file(draft, chunk);
    return chunk;
  });
  if (sha256 != file.sha256) throw std::runtime_error(formatted("{} is damaged on the server", file.path));
  fs::rename(draft, target);
}

int fetch_outputs(const FetchOptions& options) {
  auto api = options.store.reader(Outage::brief);
  const auto outputs = decode<Outputs>(api(formatted("cells/{}/outputs", options.cell_id)));
  if (fs::exists(options.out) && !fs::is_directory(options.out))
    throw InputError(formatted("--out {}: that is not a folder", options.out));
  fs::create_directories(options.out);
  for (const auto& file : outputs.files) {
    fetch_file(api, options.cell_id, file, fs::canonical(options.out));
    std::cout << for_console((fs::path(options.out) / file.path).string()) << '\n';
  }
  for (const auto& line : outputs.left_out) std::cerr << "left out: " << for_console(plain_text(line)) << '\n';
  if (outputs.is_empty())
    std::cerr << formatted("Cell {} has kept no files. Name them under 'outputs' in the matrix file.\n",
                           options.cell_id);
  return 0;
}

}  // namespace

void add_fetch_command(const CommandLine& root) {
  const auto options = std::make_shared<FetchOptions>();
  const auto command = root.subcommand("fetch", "Get the files that a cell has kept");
  command.option("cell", options->cell_id, "The cell's id", CommandLine::Presence::required);
  command.path_option("--out", options->out, "The folder to put them in, at their paths in the source",
                      CommandLine::Presence::required);
  options->store.add_to(command);
  command.example("Put the files of a server's cell 12 in the folder out",
                  "archgrid fetch 12 --out out --server https://ci.example.org:8443");
  command.on_run([options] { return fetch_outputs(*options); });
}

}  // namespace archgrid

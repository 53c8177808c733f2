#include "agent/toolkits/micromamba.hpp"

#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/platform.hpp"
#include "client/http_client.hpp"
#include "core/base/digest.hpp"
#include "core/base/embedded.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

/// A line of data/micromamba.txt, which the build scripts read too.
struct PinnedAsset {
  std::string sha256;
  std::string url;
};

PinnedAsset pinned_asset() {
  const auto words = split(embedded_files().at("agent/toolkits/data/micromamba.txt"), " \n");
  const auto line = std::ranges::find(words, name_of(own_platform().cpu));
  return {line[1], line[2]};
}

std::string download_url() {
  const auto mirror = environment_value("ARCHGRID_MICROMAMBA_URL");
  return mirror.empty() ? pinned_asset().url : mirror;
}

[[noreturn]] void throw_download_error(const std::string& reason) {
  throw std::runtime_error(formatted(
      "cannot download micromamba: {}. Put micromamba on PATH, or set ARCHGRID_MICROMAMBA_URL to a copy of {}", reason,
      pinned_asset().url));
}

std::string download_verified() {
  HttpResponse response;
  try {
    response =
        HttpClient().send({.url = download_url(), .timeout = std::chrono::minutes(15), .follow_redirects = true});
  } catch (const NetworkError& error) {
    throw_download_error(error.what());
  }
  if (response.status != 200) throw_download_error(formatted("the server answered {}", response.status));
  if (const auto digest = sha256_hex(response.body); digest != pinned_asset().sha256) {
    throw_download_error(formatted("its SHA-256 is {}, not {}", digest, pinned_asset().sha256));
  }
  return std::move(response.body);
}

}  // namespace

fs::path obtain_micromamba(const OutputSink& progress) {
  if (auto installed = find_program("micromamba", environment_value("PATH")); !installed.empty()) return installed;
  auto program = fs::absolute(user_data_folder() / "tools/micromamba");
  if (!is_present(program) || sha256_hex(read_file(program)) != pinned_asset().sha256) {
    progress("Downloading micromamba\n");
    write_file(program, download_verified());
  }
  fs::permissions(program, fs::perms::owner_exec, fs::perm_options::add);
  return program;
}

}  // namespace archgrid

#include "agent/toolkits/micromamba.hpp"

#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/platform.hpp"
#include "client/http_client.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

constexpr const char* pinned_release = "2.9.0-0";

struct PinnedAsset {
  const char* name;
  const char* sha256;
};

PinnedAsset pinned_asset() {
  if (own_platform().cpu == Cpu::aarch64)
    return {"micromamba-linux-aarch64", "9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7"};
  return {"micromamba-linux-64", "366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3"};
}

std::string download_url() {
  if (auto mirror = environment_value("ARCHGRID_MICROMAMBA_URL"); !mirror.empty()) return mirror;
  return formatted("https://github.com/mamba-org/micromamba-releases/releases/download/{}/{}", pinned_release,
                   pinned_asset().name);
}

[[noreturn]] void throw_download_error(const std::string& reason) {
  throw std::runtime_error(formatted(
      "cannot download micromamba: {}. Put micromamba on PATH, or set ARCHGRID_MICROMAMBA_URL to a copy of {} "
      "from release {}",
      reason, pinned_asset().name, pinned_release));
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
    progress(formatted("Downloading micromamba {}\n", pinned_release));
    write_file(program, download_verified());
  }
  fs::permissions(program, fs::perms::owner_exec, fs::perm_options::add);
  return program;
}

}  // namespace archgrid

#include "agent/credential.hpp"

#include "core/base/digest.hpp"
#include "core/base/json.hpp"
#include "core/model/token.hpp"

namespace archgrid {
namespace {

fs::path credential_file(const fs::path& data) { return data / "credential.json"; }

}  // namespace

ARCHGRID_DECLARE_JSON(ServerAccess);
ARCHGRID_DECLARE_JSON(Credential);
ARCHGRID_JSON(ServerAccess, url, token, ca_certificates, allows_plain_http, pinned_key)
ARCHGRID_JSON(Credential, server, host)

std::optional<Credential> load_credential(const fs::path& data) {
  const auto file = credential_file(data);
  std::error_code error;
  if (!fs::exists(file, error) && !error) return std::nullopt;
  const auto text = read_file(file, 4 << 20);
  try {
    return decode<Credential>(text);
  } catch (const InputError& damage) {
    throw InputError(formatted("{} is damaged ({}); join again", file.string(), damage.what()));
  }
}

Credential join_server(const ServerAccess& server, const std::string& host, const fs::path& data) {
  ApiClient api(server, std::chrono::seconds(15));
  // Saved first, so that a join whose answer is lost can be repeated, and a folder that cannot be written costs no
  // invitation.
  make_private_folder(data);
  const auto pending = data / ("joining-" + sha256_hex(server.token).substr(0, 16));
  if (!fs::exists(pending)) write_durable_file(pending, new_secret());
  Credential credential{server};
  credential.server.token = read_file(pending);
  try {
    credential.host =
        decode<Token>(api.post("joins", encode(JoinRequest{host, sha256_hex(credential.server.token)}))).host;
  } catch (const ApiRefusal& refusal) {
    fs::remove(pending);
    if (refusal.status() != 404) throw;
    throw InputError(formatted("{} takes no joins; check the URL, or upgrade the server", server.url));
  }
  write_durable_file(credential_file(data), encode(credential));
  fs::remove(pending);
  return credential;
}

}  // namespace archgrid

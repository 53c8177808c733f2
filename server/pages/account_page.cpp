#include <re2/re2.h>

#include "core/base/digest.hpp"
#include "core/base/json.hpp"
#include "core/base/url.hpp"
#include "server/base/refusal.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/render.hpp"
#include "server/store/tokens.hpp"

namespace archgrid {
namespace {

constexpr std::chrono::seconds session_time = std::chrono::days(30);

/// Only a path on this server, so that a link cannot send a user elsewhere.
std::string next_path(const Request& request) {
  static const RE2 own_path(R"(/[a-z][\w./?&=%~-]*)");
  return RE2::FullMatch(request.text("next"), own_path) ? request.text("next") : "/";
}

Response render_account(const Request& request, const std::string& problem) {
  const auto& token = request.caller.token;
  auto response = render_page("account", token ? "Signed in" : "Sign in",
                              {{"token", token}, {"next", next_path(request)}, {"problem", problem}});
  if (!problem.empty()) response.status = 401;
  return response;
}

Response redirect_with_session(const Context& context, const Request& form, const std::string& session) {
  return {.status = 303,
          .location = next_path(form),
          .cookie = formatted("{}={}; Path={}/; Max-Age={}; HttpOnly; SameSite=Lax{}", session_cookie, session,
                              context.settings.path_prefix(), session.empty() ? 0 : session_time.count(),
                              form.server_url.starts_with("https:") ? "; Secure" : "")};
}

}  // namespace

Response account_page(Context& /*context*/, const Request& request) { return render_account(request, ""); }

Response sign_in_or_out(Context& context, const Request& request) {
  if (request.is_from_other_site) throw Refusal(403, "the form came from another site");
  auto form = request;
  form.parameters = parse_query(request.body);
  if (!form.parameters.contains("token")) {
    if (request.caller.token)
      context.database.write([&](Connection& connection) { delete_session(connection, sha256_hex(request.session)); });
    return redirect_with_session(context, form, "");
  }

  const auto caller =
      context.authenticator.identify_token(std::string(trim(form.text("token"))), request.client_address);
  if (!caller.problem.empty()) return render_account(form, caller.problem);
  if (!caller.is_reader() || !caller.token_id())
    return render_account(form, "only a token with the role 'read', 'trigger' or 'admin' can sign in");
  const auto session = random_hex(24);
  context.database.write([&](Connection& connection) {
    insert_session(connection, sha256_hex(session), caller.token_id().value(),
                   unix_time_ms() + Milliseconds(session_time).count());
  });
  return redirect_with_session(context, form, session);
}

}  // namespace archgrid

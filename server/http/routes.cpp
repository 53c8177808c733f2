#include "core/carry/bundle_report.hpp"
#include "server/api/api.hpp"
#include "server/http/router.hpp"
#include "server/pages/pages.hpp"

namespace archgrid {

const std::vector<Route>& routes() {
  constexpr std::size_t mib = 1 << 20;
  static const std::vector<Route> table{
      {"GET", "/healthz", Access::anyone, get_health},
      {"GET", "/", Access::anyone, home_page},
      {"GET", "/projects/{id}", Access::anyone, matrix_page},
      {"GET", "/projects/{id}/tests", Access::anyone, test_grid_page},
      {"GET", "/projects/{id}/runs", Access::anyone, runs_page},
      {"GET", "/projects/{id}/compare", Access::anyone, compare_page},
      {"GET", "/projects/{id}/check", Access::anyone, check_page},
      {"POST", "/projects/{id}/check", Access::anyone, check_pasted_output},
      {"GET", "/projects/{id}/{file}", Access::anyone, board_download},
      {"GET", "/runs/{id}", Access::anyone, run_page},
      {"GET", "/runs/{id}/tests", Access::anyone, test_grid_page},
      {"GET", "/runs/{id}/kernels", Access::anyone, run_kernels_page},
      {"GET", "/runs/{id}/{file}", Access::anyone, board_download},
      {"GET", "/cells/{id}", Access::anyone, cell_page},
      {"GET", "/cells/{id}/history", Access::anyone, history_page},
      {"GET", "/cells/{id}/kernels", Access::anyone, cell_kernels_page},
      {"GET", "/cells/{id}/{file}", Access::anyone, cell_download},
      {"GET", "/attempts/{id}", Access::anyone, log_page},
      {"GET", "/hosts", Access::fleet_reader, hosts_page},
      {"POST", "/hosts", Access::admin, invitation_page},
      {"GET", "/upload", Access::anyone, upload_page},
      {"GET", "/account", Access::anyone, account_page},
      {"POST", "/account", Access::anyone, sign_in_or_out},
      {"GET", "/metrics", Access::fleet_reader, get_metrics},
      {"GET", "/static/{file}", Access::anyone, static_file},

      {"GET", "/api/v1/openapi.yaml", Access::anyone, get_openapi},
      {"GET", "/api/v1/projects", Access::anyone, get_projects},
      {"GET", "/api/v1/projects/{id}/matrix", Access::anyone, get_project_matrix},
      {"GET", "/api/v1/projects/{id}/tests", Access::anyone, get_test_grid},
      {"GET", "/api/v1/projects/{id}/compare", Access::anyone, get_comparison},
      {"GET", "/api/v1/projects/{id}/check", Access::anyone, get_card_answer},
      {"GET", "/api/v1/runs", Access::anyone, get_runs},
      {"GET", "/api/v1/runs/{id}", Access::anyone, get_run, Topic::progress},
      {"GET", "/api/v1/runs/{id}/tests", Access::anyone, get_test_grid},
      {"GET", "/api/v1/runs/{id}/changes", Access::anyone, get_run_changes},
      {"GET", "/api/v1/runs/{id}/kernels", Access::anyone, get_run_kernels},
      {"GET", "/api/v1/cells/{id}", Access::anyone, get_cell},
      {"GET", "/api/v1/cells/{id}/history", Access::anyone, get_cell_history},
      {"GET", "/api/v1/cells/{id}/tests", Access::anyone, get_cell_tests},
      {"GET", "/api/v1/cells/{id}/kernels", Access::anyone, get_cell_kernels},
      {"GET", "/api/v1/cells/{id}/report", Access::anyone, get_cell_report},
      {"GET", "/api/v1/attempts/{id}/log", Access::anyone, get_attempt_log},
      {"GET", "/api/v1/attempts/{id}/lines", Access::anyone, get_attempt_lines},
      {"GET", "/api/v1/hosts", Access::fleet_reader, get_hosts},
      {"GET", "/api/v1/fleet", Access::fleet_reader, get_fleet},

      {"POST", "/api/v1/runs", Access::trigger, post_run, {}, 4 * mib},
      {"POST", "/api/v1/runs/{id}/cancel", Access::trigger, post_cancel},
      {"POST", "/api/v1/runs/{id}/rerun", Access::trigger, post_rerun},
      {"POST", "/api/v1/reports", Access::upload, post_bundle_report, {}, max_report_bytes},
      {"POST", "/api/v1/runs/{id}/remove", Access::admin, post_removal},
      {"GET", "/api/v1/identity", Access::any_token, get_identity},
      {"GET", "/api/v1/tokens", Access::admin, get_tokens},
      {"POST", "/api/v1/tokens", Access::admin, post_token},
      {"POST", "/api/v1/tokens/{id}/revoke", Access::admin, post_revocation},
      {"GET", "/api/v1/admin-actions", Access::admin, get_admin_actions},
      {"POST", "/api/v1/projects/{id}/privacy", Access::admin, post_project_privacy},
      {"POST", "/api/v1/joins", Access::invitation, post_join},
      {"POST", "/api/v1/webhooks/github", Access::anyone, post_github_webhook, {}, 25 * mib},
      {"POST", "/api/v1/host-states", Access::agent, post_host_state},
      {"POST", "/api/v1/retirements", Access::admin, post_retirement},

      {"POST", "/api/v1/hosts", Access::agent, post_host},
      {"POST", "/api/v1/claims", Access::agent, post_claim, Topic::work},
      {"POST", "/api/v1/leases/{lease}/heartbeat", Access::agent, post_heartbeat, Topic::leases},
      {"POST", "/api/v1/leases/{lease}/log", Access::agent, post_log_chunk},
      {"POST", "/api/v1/leases/{lease}/artifact", Access::agent, post_artifact_chunk, {}, FileSlice::chunk_bytes},
      {"GET", "/api/v1/leases/{lease}/artifact", Access::agent, get_artifact_chunk},
      {"POST", "/api/v1/leases/{lease}/report", Access::agent, post_report, {}, max_attempt_report_bytes},
  };
  return table;
}

}  // namespace archgrid

#include "core/carry/bundle_report.hpp"
#include "server/api/api.hpp"
#include "server/pages/pages.hpp"
#include "server/routes/router.hpp"

namespace archgrid {

const std::vector<Route>& routes() {
  using enum Access;
  using enum Reuse;
  constexpr std::size_t mib = 1 << 20;
  constexpr auto chunk_limit = FileSlice::chunk_bytes;
  constexpr auto result_limit = max_attempt_result_bytes;
  constexpr auto leased = Exposes::own_projects;
  static const std::vector<Route> table{
      {"GET", "/healthz", anyone, Exposes::no_project, get_health},
      {"GET", "/", anyone, Exposes::own_projects, home_page, by_server},
      {"GET", "/projects/{id}", anyone, Exposes::project, matrix_page, by_project},
      {"GET", "/projects/{id}/tests", anyone, Exposes::project, test_grid_page, by_project},
      {"GET", "/projects/{id}/measurements", anyone, Exposes::project, measurements_page, by_project},
      {"GET", "/projects/{id}/chart", anyone, Exposes::project, chart_page, by_project},
      {"GET", "/projects/{id}/runs", anyone, Exposes::project, runs_page, by_project},
      {"GET", "/projects/{id}/compare", anyone, Exposes::project, compare_page, by_server},
      {"GET", "/projects/{id}/check", anyone, Exposes::project, check_page, by_project},
      {"POST", "/projects/{id}/check", anyone, Exposes::project, check_pasted_output},
      {"GET", "/projects/{id}/feed.atom", anyone, Exposes::project, project_feed, by_server},
      {"GET", "/projects/{id}/{file}", anyone, Exposes::project, board_download, by_project},
      {"GET", "/runs/{id}", anyone, Exposes::run, run_page, by_project},
      {"GET", "/runs/{id}/tests", anyone, Exposes::run, test_grid_page, by_project},
      {"GET", "/runs/{id}/measurements", anyone, Exposes::run, measurements_page, by_project},
      {"GET", "/runs/{id}/kernels", anyone, Exposes::run, run_kernels_page, by_project},
      {"GET", "/runs/{id}/{file}", anyone, Exposes::run, board_download, by_project},
      {"GET", "/cells/{id}", anyone, Exposes::cell, cell_page, by_server},
      {"GET", "/cells/{id}/history", anyone, Exposes::cell, history_page, by_server},
      {"GET", "/cells/{id}/kernels", anyone, Exposes::cell, cell_kernels_page, by_project},
      {"GET", "/cells/{id}/outputs", anyone, Exposes::cell, output_page, by_server},
      {"GET", "/cells/{id}/bisection", anyone, Exposes::cell, bisection_page, by_server},
      {"POST", "/cells/{id}/bisection", trigger, Exposes::cell, press_bisect},
      {"GET", "/cells/{id}/{file}", anyone, Exposes::cell, cell_download, by_project},
      {"GET", "/attempts/{id}", anyone, Exposes::attempt, log_page, by_server},
      {"GET", "/hosts", anyone, Exposes::fleet, hosts_page, by_server},
      {"POST", "/hosts", admin, Exposes::fleet, invitation_page},
      {"GET", "/upload", anyone, Exposes::no_project, upload_page},
      {"GET", "/account", anyone, Exposes::no_project, account_page},
      {"POST", "/account", anyone, Exposes::no_project, sign_in_or_out},
      {"GET", "/metrics", anyone, Exposes::fleet, get_metrics},
      {"GET", "/static/{file}", anyone, Exposes::no_project, static_file},

      {"GET", "/api/v1/openapi.yaml", anyone, Exposes::no_project, get_openapi},
      {"GET", "/api/v1/projects", anyone, Exposes::own_projects, get_projects, by_server},
      {"GET", "/api/v1/projects/{id}/matrix", anyone, Exposes::project, get_project_matrix, by_project},
      {"GET", "/api/v1/projects/{id}/tests", anyone, Exposes::project, get_test_grid, by_project},
      {"GET", "/api/v1/projects/{id}/measurements", anyone, Exposes::project, get_measurement_table, by_project},
      {"GET", "/api/v1/projects/{id}/series", anyone, Exposes::project, get_series, by_project},
      {"GET", "/api/v1/projects/{id}/compare", anyone, Exposes::project, get_comparison, by_server},
      {"GET", "/api/v1/projects/{id}/check", anyone, Exposes::project, get_card_answer, by_project},
      {"GET", "/api/v1/runs", anyone, Exposes::own_projects, get_runs, by_server},
      {"GET", "/api/v1/runs/{id}", anyone, Exposes::run, get_run, by_project, Topic::progress},
      {"GET", "/api/v1/runs/{id}/tests", anyone, Exposes::run, get_test_grid, by_project},
      {"GET", "/api/v1/runs/{id}/measurements", anyone, Exposes::run, get_measurement_table, by_project},
      {"GET", "/api/v1/runs/{id}/changes", anyone, Exposes::run, get_run_changes, by_project},
      {"GET", "/api/v1/runs/{id}/kernels", anyone, Exposes::run, get_run_kernels, by_project},
      {"GET", "/api/v1/runs/{id}/times", anyone, Exposes::run, get_run_times, by_project},
      {"GET", "/api/v1/cells/{id}", anyone, Exposes::cell, get_cell, by_server},
      {"GET", "/api/v1/cells/{id}/history", anyone, Exposes::cell, get_cell_history, by_server},
      {"GET", "/api/v1/cells/{id}/tests", anyone, Exposes::cell, get_cell_tests, by_project},
      {"GET", "/api/v1/cells/{id}/measurements", anyone, Exposes::cell, get_cell_measurements, by_project},
      {"GET", "/api/v1/cells/{id}/kernels", anyone, Exposes::cell, get_cell_kernels, by_project},
      {"GET", "/api/v1/cells/{id}/report", anyone, Exposes::cell, get_cell_bug_report, by_server},
      {"GET", "/api/v1/cells/{id}/outputs", anyone, Exposes::cell, get_cell_outputs, by_server},
      {"GET", "/api/v1/cells/{id}/output", anyone, Exposes::cell, get_cell_output},
      {"GET", "/api/v1/cells/{id}/bisection", anyone, Exposes::cell, get_bisection, by_server, Topic::progress},
      {"GET", "/api/v1/attempts/{id}/log", anyone, Exposes::attempt, get_attempt_log, by_server},
      {"GET", "/api/v1/attempts/{id}/lines", anyone, Exposes::attempt, get_attempt_lines, by_server},
      {"GET", "/api/v1/hosts", anyone, Exposes::fleet, get_hosts, by_server},
      {"GET", "/api/v1/fleet", anyone, Exposes::fleet, get_fleet, by_server},

      {"GET", "/api/v1/troubles", anyone, Exposes::own_projects, get_troubles, by_server},
      {"POST", "/api/v1/runs", trigger, Exposes::own_projects, post_run, never, {}, 4 * mib},
      {"POST", "/api/v1/runs/{id}/cancel", trigger, Exposes::run, post_cancel},
      {"POST", "/api/v1/runs/{id}/rerun", trigger, Exposes::run, post_rerun},
      {"POST", "/api/v1/cells/{id}/bisection", trigger, Exposes::cell, post_bisection},
      {"POST", "/api/v1/reports", upload, Exposes::own_projects, post_bundle_report, never, {}, max_report_bytes},
      {"POST", "/api/v1/runs/{id}/remove", admin, Exposes::run, post_removal},
      {"GET", "/api/v1/identity", any_token, Exposes::no_project, get_identity},
      {"GET", "/api/v1/tokens", admin, Exposes::no_project, get_tokens},
      {"POST", "/api/v1/tokens", admin, Exposes::no_project, post_token},
      {"POST", "/api/v1/tokens/{id}/revoke", admin, Exposes::no_project, post_revocation},
      {"GET", "/api/v1/admin-actions", admin, Exposes::no_project, get_admin_actions},
      {"POST", "/api/v1/projects/{id}/privacy", admin, Exposes::project, post_project_privacy},
      {"POST", "/api/v1/trial-notices", admin, Exposes::no_project, post_trial_notice},
      {"GET", "/api/v1/deliveries", admin, Exposes::no_project, get_deliveries},
      {"POST", "/api/v1/joins", invitation, Exposes::no_project, post_join},
      {"POST", "/api/v1/webhooks/github", anyone, Exposes::no_project, post_github_webhook, never, {}, 25 * mib},
      {"POST", "/api/v1/host-states", agent, Exposes::no_project, post_host_state},
      {"POST", "/api/v1/retirements", admin, Exposes::no_project, post_retirement},

      {"POST", "/api/v1/hosts", agent, Exposes::no_project, post_host},
      {"POST", "/api/v1/claims", agent, Exposes::own_projects, post_claim, never, Topic::work},
      {"POST", "/api/v1/leases/{lease}/heartbeat", agent, leased, post_heartbeat, never, Topic::leases},
      {"POST", "/api/v1/leases/{lease}/log", agent, leased, post_log_chunk},
      {"POST", "/api/v1/leases/{lease}/artifact", agent, leased, post_artifact_chunk, never, {}, chunk_limit},
      {"GET", "/api/v1/leases/{lease}/artifact", agent, leased, get_artifact_chunk},
      {"POST", "/api/v1/leases/{lease}/outputs", agent, leased, post_output_chunk, never, {}, chunk_limit},
      {"POST", "/api/v1/leases/{lease}/report", agent, leased, post_attempt_result, never, {}, result_limit},
  };
  return table;
}

}  // namespace archgrid

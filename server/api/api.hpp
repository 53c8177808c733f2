#pragma once

#include "server/http/context.hpp"
#include "server/http/message.hpp"

namespace archgrid {

// The handlers that server/routes/routes.cpp lists; web/openapi.yaml describes them.

Response get_health(Context& context, const Request& request);
Response get_openapi(Context& context, const Request& request);

Response get_projects(Context& context, const Request& request);
Response get_project_matrix(Context& context, const Request& request);
Response get_test_grid(Context& context, const Request& request);
Response get_comparison(Context& context, const Request& request);
Response get_card_answer(Context& context, const Request& request);

Response get_cell_measurements(Context& context, const Request& request);
Response get_measurement_table(Context& context, const Request& request);
Response get_series(Context& context, const Request& request);

Response get_runs(Context& context, const Request& request);
Response get_run(Context& context, const Request& request);
Response get_run_kernels(Context& context, const Request& request);
Response get_run_times(Context& context, const Request& request);
Response get_run_changes(Context& context, const Request& request);
Response post_run(Context& context, const Request& request);
Response post_cancel(Context& context, const Request& request);
Response post_rerun(Context& context, const Request& request);
Response post_bundle_report(Context& context, const Request& request);
Response post_removal(Context& context, const Request& request);

Response get_cell(Context& context, const Request& request);
Response get_cell_tests(Context& context, const Request& request);
Response get_cell_kernels(Context& context, const Request& request);
Response get_cell_history(Context& context, const Request& request);
Response get_cell_bug_report(Context& context, const Request& request);
Response get_cell_outputs(Context& context, const Request& request);
Response get_cell_output(Context& context, const Request& request);
Response get_bisection(Context& context, const Request& request);
Response post_bisection(Context& context, const Request& request);
Response get_attempt_log(Context& context, const Request& request);
Response get_attempt_lines(Context& context, const Request& request);

Response get_hosts(Context& context, const Request& request);
Response get_fleet(Context& context, const Request& request);
Response post_host(Context& context, const Request& request);
Response post_host_state(Context& context, const Request& request);
Response post_retirement(Context& context, const Request& request);

Response get_identity(Context& context, const Request& request);
Response get_tokens(Context& context, const Request& request);
Response post_token(Context& context, const Request& request);
Response post_revocation(Context& context, const Request& request);
Response post_join(Context& context, const Request& request);
Response get_admin_actions(Context& context, const Request& request);
Response post_project_privacy(Context& context, const Request& request);
Response get_troubles(Context& context, const Request& request);
Response post_trial_notice(Context& context, const Request& request);
Response get_deliveries(Context& context, const Request& request);

Response get_metrics(Context& context, const Request& request);
Response post_github_webhook(Context& context, const Request& request);

Response post_claim(Context& context, const Request& request);
Response post_heartbeat(Context& context, const Request& request);
Response post_log_chunk(Context& context, const Request& request);
Response post_artifact_chunk(Context& context, const Request& request);
Response get_artifact_chunk(Context& context, const Request& request);
Response post_output_chunk(Context& context, const Request& request);
Response post_attempt_result(Context& context, const Request& request);

}  // namespace archgrid

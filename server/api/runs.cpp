#include "server/scheduling/runs.hpp"
#include "core/base/json.hpp"
#include "server/api/api.hpp"
#include "server/base/refusal.hpp"
#include "server/github/job_request.hpp"
#include "server/http/requested.hpp"
#include "server/scheduling/bundle_reports.hpp"
#include "server/store/runs.hpp"
#include "server/views/comparison.hpp"
#include "server/views/kernel_views.hpp"
#include "server/views/run_times.hpp"

namespace archgrid {

namespace {

Response run_response(Context& context, std::int64_t id, unsigned status = 200) {
  const auto run = context.database.read([&](Connection& connection) { return find_whole_run(connection, id); });
  return json_response(encode(found(run, "run", id)), status);
}

}  // namespace

Response get_runs(Context& context, const Request& request) {
  Json runs = context.database.read([&](Connection& connection) {
    std::vector<std::int64_t> ids;
    for (const auto& project : readable_projects(connection, request.caller)) {
      if (request.number("project") == 0 || request.number("project") == project.id) ids.push_back(project.id);
    }
    const auto limit = request.number("limit", 50, 500);
    return ids.size() == 1 ? list_runs(connection, ids[0], request.number("before"), limit)
                           : list_runs_of_projects(connection, ids, request.number("before"), limit);
  });
  for (auto& run : runs) {
    for (const auto* detail : {"cells", "summary", "problems", "unchecked", "warnings", "guilty_axes"})
      run.erase(detail);
  }
  return json_response(dump_json({{"runs", runs}}));
}

Response get_run(Context& context, const Request& request) {
  const auto id = request.id();
  const auto run =
      found(context.database.read([&](Connection& connection) { return find_whole_run(connection, id); }), "run", id);
  auto response = json_response(encode(run));
  response.is_provisional = !run.verdict && run.revision <= request.number("after_revision", run.revision);
  return response;
}

Response get_run_kernels(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) {
    return run_kernels_view(connection, request.id(), request.page(1000, 10'000));
  });
}

Response get_run_times(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) { return run_times(connection, request.id()); });
}

Response get_run_changes(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) {
    const auto run = found(find_whole_run(connection, request.id()), "run", request.id());
    const auto base = base_of(connection, run);
    Json view = comparison_view(compare_with_base(connection, run, base), request.page(100, 1000));
    view["base"] = base.ref;
    return view;
  });
}

Response post_run(Context& context, const Request& request) {
  auto wanted = decode<RunRequest>(request.body);
  vet_run_request({context.settings, context.database}, request.caller, wanted);
  return run_response(context, start_run(context.scheduler, request.caller, std::move(wanted)), 201);
}

Response post_bundle_report(Context& context, const Request& request) {
  return run_response(context, accept_bundle_report(context.scheduler, request.caller, parse_report(request.body)),
                      201);
}

Response post_removal(Context& context, const Request& request) {
  remove_bundle_report(context.scheduler, request.caller, request.id());
  return {204};
}

Response post_cancel(Context& context, const Request& request) {
  require_right_to_cancel(context.scheduler, request.caller, request.id());
  cancel_run(context.scheduler, request.id());
  return run_response(context, request.id());
}

Response post_rerun(Context& context, const Request& request) {
  const auto request_id = request.body.empty() ? "" : decode<RunRequest>(request.body).request_id;
  return run_response(context, rerun(context.scheduler, request.caller, request.id(), request_id), 201);
}

}  // namespace archgrid

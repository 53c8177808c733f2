#include <iostream>
#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "cli/output/status_line.hpp"
#include "core/base/console.hpp"
#include "core/base/digest.hpp"
#include "core/base/json.hpp"
#include "core/base/terminal_text.hpp"
#include "core/model/bisection.hpp"

namespace archgrid {
namespace {

struct BisectOptions {
  std::int64_t cell_id = 0;
  ServerOptions server;
  bool json = false;
  bool no_wait = false;
};

/// Tells of each probe as it ends.
Json await_answer(ApiClient& api, Json bisection) {
  const auto path = formatted("cells/{}/bisection", required_field<std::int64_t>(bisection, "cell_id"));
  StatusLine status("");
  for (std::size_t told = 0; true;) {
    const auto probes = bisection.at("probes");
    for (; told < probes.size() && !probes[told].at("result").is_null(); ++told) {
      const auto& probe = probes[told];
      status.say(formatted("{:.12}: {} (cell {}, {})\n", probe.value("commit", ""), probe.value("result", ""),
                           probe.value("cell_id", std::int64_t()), probe.value("state", "")));
    }
    if (!bisection.at("outcome").is_null()) return bisection;
    status.set(told < probes.size() ? formatted("Probe {}: testing {:.12}", told + 1, probes[told].value("commit", ""))
                                    : "Choosing a commit to test");
    bisection = parse_json(api.get(formatted("{}?after_probes={}&wait_ms=20000", path, probes.size())));
  }
}

int bisect(const BisectOptions& options) {
  const auto server = options.server.access();
  auto bisection = parse_json(
      ApiClient(server, patience_for(Outage::brief))
          .post(formatted("cells/{}/bisection", options.cell_id), dump_json({{"request_id", random_hex(16)}})));
  std::cerr << formatted("Bisecting from {:.12} to {:.12}: {}/cells/{}/bisection\n", bisection.value("good", ""),
                         bisection.value("bad", ""), server.url, bisection.value("cell_id", std::int64_t()));
  if (!options.no_wait) {
    ApiClient api(server, patience_for(Outage::restart));
    api.doubt_foreign_refusals();
    bisection = await_answer(api, std::move(bisection));
  }
  std::cout << (options.json ? json_for_console(dump_json(bisection))
                             : for_console(plain_text(bisection.value("summary", ""))))
            << '\n';
  return bisection.at("outcome") == name_of(BisectionOutcome::inconclusive) ? exit_code_of(Verdict::incomplete) : 0;
}

}  // namespace

void add_bisect_command(const CommandLine& root) {
  const auto options = std::make_shared<BisectOptions>();
  const auto command = root.subcommand("bisect", "Find the commit that broke a cell, on a server's agents");
  command.option("cell", options->cell_id, "The failing cell's id", CommandLine::Presence::required);
  options->server.add_to(command);
  command.flag("--no-wait", options->no_wait, "Start the bisection, and do not wait for its answer");
  command.flag("--json", options->json, "Print the bisection as JSON");
  command.example("Find the commit that broke cell 12", "archgrid bisect 12 --server https://ci.example.org:8443");
  command.on_run([options] { return bisect(*options); });
}

}  // namespace archgrid

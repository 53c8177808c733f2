#include <openssl/crypto.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/commands/commands.hpp"
#include "client/api_client.hpp"
#include "core/base/console.hpp"
#include "core/base/errors.hpp"
#include "server/base/refusal.hpp"

namespace {

void add_commands(const archgrid::CommandLine& root) {
  const auto test_here = root.under_heading("To test a project on this machine");
  archgrid::add_init_command(test_here);
  archgrid::add_plan_command(test_here);
  archgrid::add_run_command(test_here);
  archgrid::add_shell_command(test_here);
  archgrid::add_schema_command(test_here);

  const auto results = root.under_heading("To look into a result");
  archgrid::add_log_command(results);
  archgrid::add_fetch_command(results);
  archgrid::add_measurements_command(results);
  archgrid::add_report_command(results);
  archgrid::add_diagnose_command(results);
  archgrid::add_export_command(results);

  const auto other_cards = root.under_heading("To answer for cards that you do not own");
  archgrid::add_inspect_command(other_cards);
  archgrid::add_pack_command(other_cards);
  archgrid::add_upload_commands(other_cards);

  const auto runs = root.under_heading("To use a server's agents");
  archgrid::add_trigger_command(runs);
  archgrid::add_rerun_command(runs);
  archgrid::add_cancel_command(runs);
  archgrid::add_bisect_command(runs);

  const auto host = root.under_heading("To set up a GPU host");
  archgrid::add_doctor_command(host);
  archgrid::add_toolkit_command(host);
  archgrid::add_compiler_command(host);
  archgrid::add_join_command(host);
  archgrid::add_agent_command(host);

  const auto server = root.under_heading("To run a server");
  archgrid::add_server_command(server);
  archgrid::add_token_command(server);
  archgrid::add_invite_command(server);
  archgrid::add_host_state_commands(server);
  archgrid::add_retire_command(server);
  archgrid::add_project_command(server);
  archgrid::add_notify_command(server);
  archgrid::add_audit_command(server);
  archgrid::add_backup_command(server);
  archgrid::add_restore_command(server);

  archgrid::add_manual_command(root);
  archgrid::add_complete_command(root);
  archgrid::add_driver_child_commands(root);
  archgrid::add_node_job_command(root);
  archgrid::add_compile_command(root);
  archgrid::add_name_kernels_command(root);

  root.example("Write a matrix file for the project in this folder", "archgrid init");
  root.example("Build and test it", "archgrid run");
  root.example("See a command's options and examples", "archgrid run --help");
}

}  // namespace

int main(int argc, char** argv) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  // OpenSSL is linked in, so the system's configuration would be for another release and its modules.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
  // Under `sudo -u`, the caller's folder may be closed, which compilers and git do not bear.
  if (access(".", X_OK) != 0 && chdir("/") != 0) return 3;
  try {
    return archgrid::CommandLine::run(argc, argv, add_commands);
  } catch (const std::exception& error) {
    std::cerr << "archgrid: " << archgrid::for_console(error.what()) << '\n';
    const bool is_bad_input = dynamic_cast<const archgrid::InputError*>(&error) != nullptr ||
                              dynamic_cast<const archgrid::Refusal*>(&error) != nullptr ||
                              dynamic_cast<const archgrid::ApiRefusal*>(&error) != nullptr;
    return is_bad_input ? 2 : 3;
  }
}

#include <array>
#include <cstring>
#include <fstream>
#include <iostream>

#include "cli/commands/commands.hpp"
#include "core/base/json.hpp"
#include "core/base/line_splitter.hpp"
#include "core/cuda/card_names.hpp"
#include "core/diagnosis/diagnosis.hpp"
#include "core/matrix/cell_keys.hpp"

namespace archgrid {
namespace {

struct DiagnoseOptions {
  std::string log;
  DiagnosisFacts facts;
  std::string gpu;
  bool json = false;
};

/// Their text would match no rule, and pass for a log without a known cause.
void refuse_other_encodings(std::string_view start, const std::string& name) {
  const auto starts_with_any = [&](const Strings& marks) {
    return std::ranges::any_of(marks, [&](const std::string& mark) { return start.starts_with(mark); });
  };
  if (starts_with_any({"\x1F\x8B", "PK\3\4", "\x28\xB5\x2F\xFD"}))
    throw InputError(name + " is compressed; unpack it first");
  if (starts_with_any({"\xFF\xFE", "\xFE\xFF"}) || contains(start.substr(0, 16), '\0')) {
    throw InputError(name + " is UTF-16 or binary data; save the log as UTF-8");
  }
}

Diagnosis diagnose_file(const std::string& name, const DiagnosisFacts& facts) {
  std::ifstream file(name == "-" ? "/dev/stdin" : name, std::ios::binary);
  Diagnoser diagnoser(facts);
  LineSplitter lines([&](std::string_view line) { diagnoser.add_line(line); });
  std::array<char, 65536> block;
  for (bool is_first = true; file; is_first = false) {
    std::string_view bytes(block.data(), file.read(block.data(), block.size()).gcount());
    if (is_first && bytes.empty() && file.eof()) throw InputError(name + " is empty");
    if (is_first) refuse_other_encodings(bytes, name);
    if (is_first && bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    lines.feed(bytes);
  }
  if (!file.eof()) throw InputError(formatted("cannot read {}: {}", name, std::strerror(errno)));
  lines.finish();
  return diagnoser.diagnosis();
}

int diagnose(DiagnoseOptions options) {
  auto& facts = options.facts;
  if (!options.gpu.empty()) facts.gpu = require_capability(options.gpu);
  if (!facts.driver.empty()) facts.driver = canonical_value("driver", facts.driver);
  if (!facts.toolkit.empty()) facts.toolkit = canonical_value("toolkit", facts.toolkit);
  const auto diagnosis = diagnose_file(options.log, facts);
  if (options.json) {
    std::cout << dump_json({{"cause", diagnosis.cause}, {"fix", diagnosis.fix}, {"excerpt", diagnosis.excerpt}})
              << '\n';
    return 0;
  }
  std::cout << (diagnosis.cause ? "cause: " + name_of(*diagnosis.cause) : "No known cause fits this log.") << '\n';
  for (const auto& line : diagnosis.excerpt) std::cout << "| " << line << '\n';
  if (!diagnosis.fix.empty()) std::cout << "fix: " << diagnosis.fix << '\n';
  return 0;
}

}  // namespace

void add_diagnose_command(const CommandLine& root) {
  const auto options = std::make_shared<DiagnoseOptions>();
  const auto command = root.subcommand("diagnose", "Name the cause of the failure in a log, and the fix");
  command.option("log", options->log, "A build or test log; - for standard input", CommandLine::Presence::required);
  command.option("--gpu", options->gpu, "The card's name or capability, such as rtx4090 or 8.9");
  command.option("--driver", options->facts.driver, "The driver's version");
  command.option("--toolkit", options->facts.toolkit, "The toolkit's version");
  command.flag("--json", options->json, "Print the diagnosis as JSON");
  command.example("Explain a log from someone's bug report", "archgrid diagnose build.log");
  command.on_run([options] { return diagnose(*options); });
}

}  // namespace archgrid

#include "agent/phases/phase_tools.hpp"

#include "agent/inventory/compiler_search.hpp"
#include "agent/phases/tool_check.hpp"
#include "agent/steps/setup_step.hpp"
#include "agent/steps/step_environment.hpp"
#include "agent/steps/tool_environment.hpp"
#include "agent/steps/tool_probe.hpp"
#include "core/base/format.hpp"
#include "core/placement/compiler_match.hpp"

namespace archgrid {
namespace {

class ToolSetUp {
 public:
  ToolSetUp(PhaseSteps& steps, Phase phase, const StepNeeds& needs) : steps_(steps), phase_(phase), needs_(needs) {}

  void run() {
    runner_.timeout = phase_ == Phase::build ? steps_.recipe().build_timeout : steps_.recipe().test_timeout;
    if (steps_.cell.tools.image) {
      enter_image(*steps_.cell.tools.image);
    } else {
      if (phase_ == Phase::build || demand_.has_setup) steps_.surround(needs_);
      runner_.environment = owner_environment(settings_, steps_.cell.trust);
    }
    add_cell();
    if (const auto& setup = steps_.recipe().setup) follow_setup(*setup);
    if (demand_.may_bring_tools()) check_toolkit(steps_, phase_, inside_);
    if (demand_.compiler) bind_compiler(*demand_.compiler);
    if (const auto* toolkit = steps_.toolkit()) pass_on_host_compiler(environment_, *toolkit);
    if (phase_ == Phase::build) identify_compiler();
  }

 private:
  /// The host lends its toolkit only to an image that has none. One that is spread over /usr cannot be lent.
  void enter_image(const LocalImage& image) {
    auto& evidence = steps_.record.evidence;
    auto& used = evidence.image.emplace(UsedImage{image.name, image.digest, image.runtime});
    runner_.note(formatted("image: {} ({}), in {}", image.name, image.digest, name_of(image.runtime)));
    steps_.lends_toolkit = false;
    steps_.surround(needs_);
    environment_ = image_environment(settings_, steps_.cell.trust, runner_.surroundings.image_environment());
    inside_ = probe_tools({value_of(environment_, "CUDACXX"), "nvcc", value_of(environment_, "CUDA_HOME") + "/bin/nvcc",
                           "/usr/local/cuda/bin/nvcc"},
                          runner_);
    used.system = inside_.system;
    used.has_toolkit = inside_.toolkit.has_value();
    evidence.platform.value().glibc = inside_.glibc;
    steps_.own_toolkit = inside_.toolkit;
    if (steps_.own_toolkit) steps_.own_toolkit->origin = "image";
    const auto& hosts = steps_.cell.tools.toolkit;
    steps_.lends_toolkit = !inside_.toolkit && hosts && hosts->root != "/usr";
    if (!steps_.lends_toolkit) return;
    steps_.surround(needs_);
    if (phase_ == Phase::test || probe_tools({hosts->nvcc}, runner_).toolkit) return;
    throw LackingHost(
        {.reason = formatted("the nvcc of {} does not run in the image, which has none of its own", settings_.name),
         .advice = "Use an image with a CUDA toolkit, or with a whole glibc."});
  }

  void add_cell() {
    const auto& cell = steps_.cell;
    const auto own_folder = [&](const char* name) {
      fs::create_directory(runner_.scratch / name);
      return runner_.scratch / name;
    };
    environment_ = build_environment(environment_, cell.planned.values, cell.tools.arch, own_folder("tmp"));
    if (phase_ == Phase::test) environment_ = test_environment(environment_, cell.planned.values, {});
    if (settings_.steps.isolation || !settings_.steps.wrapper.empty() || cell.tools.image)
      environment_["HOME"] = own_folder("home");
    if (const auto* toolkit = steps_.toolkit()) add_toolkit(environment_, *toolkit);
    if (!cell.folders.libraries.empty()) add_library_folder(environment_, cell.folders.libraries);
  }

  /// Its toolkit is the one that it names in CUDACXX, or puts first on PATH, or else names in CUDA_HOME.
  void follow_setup(const Step& setup) {
    const auto nvcc_of = [](const ToolsInside& tools) { return tools.toolkit ? tools.toolkit->nvcc : ""; };
    const auto nvcc_before = nvcc_of(probe_tools({"nvcc"}, runner_));
    changed_ = run_setup(setup, runner_, settings_.name);
    const auto if_changed = [&](const char* name, const char* end) {
      return changed_.contains(name) ? environment_.at(name) + end : "";
    };
    inside_ = probe_tools({if_changed("CUDACXX", ""), "nvcc"}, runner_);
    const auto is_new = [&] { return inside_.toolkit && nvcc_of(inside_) != nvcc_before; };
    if (!is_new() && changed_.contains("CUDA_HOME"))
      inside_ = probe_tools({if_changed("CUDA_HOME", "/bin/nvcc"), "nvcc"}, runner_);
    const bool fills_gap = inside_.toolkit && steps_.toolkit() == nullptr && demand_.names_toolkit();
    if (!is_new() && !fills_gap) return;
    if (const auto* old = steps_.toolkit()) remove_toolkit(environment_, *old, changed_);
    steps_.own_toolkit = inside_.toolkit;
    steps_.own_toolkit.value().origin = "setup";
    add_toolkit(environment_, steps_.own_toolkit.value(), changed_);
  }

  /// A setup's own comes before the host's, and an image has only its own. Tests may do without.
  void bind_compiler(const CompilerChoice& choice) {
    const auto& hosts = steps_.cell.tools.compiler;
    std::vector<Compiler> found;
    if (demand_.may_bring_tools()) {
      auto programs = compilers_named_by(environment_, changed_);
      programs.insert(programs.end(), {nvccs_compiler(environment_), compilers_on_path, hosts ? hosts->path : ""});
      found = probe_compilers(programs, runner_);
    } else if (hosts) {
      found = {*hosts};
    }
    const auto* compiler = choose_compiler(choice, found, steps_.toolkit() == nullptr ? "" : steps_.toolkit()->version);
    if (compiler == nullptr) compiler = choose_compiler(choice, found, "");
    if (compiler == nullptr && phase_ == Phase::build) throw LackingHost(lack_of_compiler(steps_, found));
    if (compiler != nullptr) add_compiler(environment_, *compiler, runner_.scratch / "compiler", changed_);
  }

  /// Asking a compiler is a fifth of an empty cell's cost.
  std::optional<Compiler> recall_compiler(const std::string& program) const {
    if (demand_.may_bring_tools() || !runner_.surroundings.is_host()) return std::nullopt;
    return steps_.host.monitor.recall_compiler(find_program(program, value_of(environment_, "PATH")));
  }

  /// What a setup names, such as mpicxx, may lead to the cell's compiler only now.
  void identify_compiler() {
    auto programs = compilers_named_by(environment_, changed_);
    programs.insert(programs.begin(), nvccs_compiler(environment_));
    const auto known = recall_compiler(programs.front());
    const auto found = known ? std::vector{*known} : probe_compilers(programs, runner_);
    if (demand_.compiler) check_compilers(steps_, found);
    if (!found.empty()) steps_.compiler = found.front();
  }

  PhaseSteps& steps_;
  Phase phase_;
  const StepNeeds& needs_;
  const AgentSettings& settings_ = steps_.host.settings;
  const Demand& demand_ = steps_.demand();
  StepRunner& runner_ = steps_.runner;
  Environment& environment_ = runner_.environment;
  ToolsInside inside_;
  VariableNames changed_;  // by the setup
};

}  // namespace

void set_up_tools(PhaseSteps& steps, Phase phase, const StepNeeds& needs) { ToolSetUp(steps, phase, needs).run(); }

}  // namespace archgrid

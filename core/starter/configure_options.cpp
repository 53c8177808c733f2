#include "core/starter/configure_options.hpp"

#include <algorithm>
#include <functional>

#include "core/base/format.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

/// configure.ac with its macros, and the options that they declare as `configure --help` would list them.
std::string read_configure_source(const ProjectTree& tree) {
  auto source = tree.code(tree.has("configure.ac") ? "configure.ac" : "configure");
  for (const auto& file : tree.find(R"((?i)(cuda|nvcc|gpu)[^/]*\.m4$)")) source += tree.code(file);
  for (const auto& row : capture_rows(source, R"(AC_ARG_(WITH|ENABLE)\(\s*\[?([\w-]+))"))
    source += formatted("\n--{}-{} ", lowercase(row[0]), row[1]);
  for (const auto& name : distinct_captures(source, R"(AC_ARG_VAR\(\s*\[?(\w+))")) source += formatted("\n  {} ", name);
  return source;
}

/// The values such as cuda11 that an option is compared with, the newest first.
Strings cuda_generations_in(const std::string& source) {
  auto values = distinct_captures(source, R"(\$\{?\w*cuda\}?"?\s*==?\s*"?x?(cuda\d\d?)\b)");
  std::ranges::sort(values, std::greater(), [](const std::string& value) { return parse_integer(value.substr(4)); });
  return values;
}

void add_configure_switch(const std::string& help, const std::string& source, BuildArguments& arguments) {
  auto options = distinct_captures(help, R"((--(?:with|enable)-(?:cuda|gpu|nvidia))(?:[^\w-]|$))");
  std::ranges::stable_partition(options, [](const std::string& option) { return option.ends_with("cuda"); });
  if (options.empty()) return;
  const auto& option = options[0];
  Guess guess{.candidates = Strings(options.begin() + 1, options.end())};
  auto word = option;
  if (const auto generations = cuda_generations_in(source); !generations.empty()) {
    word += "=" + generations[0];
    for (std::size_t index = 1; index < generations.size(); ++index)
      guess.candidates.push_back(option + "=" + generations[index]);
  } else if (text_has(help, option + R"((?i)(\[?=\W*(dir|path|prefix)|[^\w\n-].*\b(prefix|path|dir|directory)\b))")) {
    word += R"(="$CUDA_HOME")";
    guess.candidates.push_back(option);
  } else if (option.ends_with("gpu") && text_has(help, option + R"((?i)\[?=.*cuda)")) {
    word += "=cuda";
  }
  arguments.words.push_back(word);
  // One option may turn CUDA on while the other only says where it is.
  if (option == "--with-cuda" && contains(options, "--enable-cuda")) {
    arguments.words.emplace_back("--enable-cuda");
    std::erase(guess.candidates, "--enable-cuda");
  }
  guess.choice = join(arguments.words, " ") + " turns CUDA on.";
  if (!guess.candidates.empty()) arguments.preparation.guesses.push_back(guess);
}

void add_configure_toolkit(const std::string& help, Strings& words) {
  for (const auto& option : distinct_captures(help, R"((--with-cuda-?(?:home|path|dir|root|prefix|toolkit))[^\w-])"))
    words.push_back(option + R"(="$CUDA_HOME")");
  for (const auto& name : distinct_captures(help, R"((?m)^  (CUDA_INC(?:LUDE)?(?:_DIR)?)\s)"))
    words.push_back(name + R"(="$CUDA_HOME/include")");
  for (const auto& name : distinct_captures(help, R"((?m)^  (CUDA_LIB(?:_?DIR)?)\s)"))
    words.push_back(name + R"sh(="$(dirname "$(find -L "$CUDA_HOME"/lib* -name 'libcudart.so*' -print -quit)")")sh");
}

/// nvcc is not one of MPI's wrappers, so it must be told where mpi.h is.
void add_configure_mpi(const std::string& help, BuildArguments& arguments) {
  const auto name = first_capture(help, R"((?m)^  (MPI_INC(?:LUDE)?(?:_DIR)?)\s)");
  if (name.empty()) return;
  arguments.words.push_back(name + R"sh(="$(mpicc -show | grep -o -- ' -I[^ ]*' | sed -n '1s/ -I//p')")sh");
  Guess guess{.choice = "the build uses the MPI of mpicc."};
  if (text_has(help, R"(--with(out)?-mpi\b)")) guess.candidates.emplace_back("--without-mpi");
  arguments.preparation.guesses.push_back(guess);
}

/// Empty if configure has no option for the target.
std::string configure_target_argument(const std::string& help) {
  const auto rows = capture_rows(
      help,
      R"((--with-(?:(?:cuda|gpu|nvcc)-(?:arch\w*|sm|gencode|cc)|(?:cuda-)?compute-capability))[^\w-](.*(?:\n {8}.*)*))");
  if (rows.empty()) return {};
  auto spelling = target_spelled_like(first_capture(rows[0][1], R"((-gencode\S* ?\S*|\b(?:sm_|compute_)?\d\.?\d\b))"));
  if (spelling.empty()) spelling = rows[0][0].ends_with("gencode") ? "$ARCHGRID_GENCODE" : "$ARCHGRID_ARCH";
  return formatted(R"({}="{}")", rows[0][0], spelling);
}

}  // namespace

ConfigureArguments configure_cuda_arguments(const ProjectSurvey& project) {
  const auto source = read_configure_source(project.tree);
  const auto& help = project.configure_help.empty() ? source : project.configure_help;
  ConfigureArguments arguments;
  arguments.knows_cuda = text_has(help, cuda_words) || text_has(source, cuda_words);
  add_configure_switch(help, source, arguments);
  add_configure_toolkit(help, arguments.words);
  add_configure_mpi(help, arguments);
  auto& guesses = arguments.preparation.guesses;
  if (const auto target = configure_target_argument(help); !target.empty()) {
    arguments.has_target = true;
    arguments.words.push_back(target);
    guesses.push_back(Guess{.choice = target + " gives configure the target."});
  }
  if (const auto used = citations_of(cuda_commands(project.jobs, "configure")); !used.empty())
    guesses.push_back(Guess{.choice = "of the workflows' other options, the build needs none.", .candidates = used});
  return arguments;
}

}  // namespace archgrid

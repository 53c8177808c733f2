#include "core/starter/frameworks.hpp"

#include "core/starter/build_words.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

constexpr const char* name_kokkos_arch = R"sh(# Kokkos names a target after its generation.
case ${ARCHGRID_ARCH%[af]} in
  5?) generation=MAXWELL ;; 6?) generation=PASCAL ;; 7[02]) generation=VOLTA ;; 75) generation=TURING ;;
  89) generation=ADA ;; 8?) generation=AMPERE ;; 90) generation=HOPPER ;; *) generation=BLACKWELL ;;
esac
kokkos_arch=$generation${ARCHGRID_ARCH%[af]})sh";

BuildArguments kokkos_with_cmake(const CMakeProject& cmake) {
  BuildArguments arguments{.words = {"-DKokkos_ENABLE_CUDA=ON", R"(-DKokkos_ARCH_"$kokkos_arch"=ON)"},
                           .framework = "Kokkos"};
  auto& preparation = arguments.preparation;
  preparation.commands = {name_kokkos_arch};
  const bool builds_kokkos =
      text_has(cmake.code, R"((?i)\b(add_subdirectory|FetchContent_Declare|CPMAddPackage|project))"
                           R"(\s*\([^)]*\bkokkos["\s)])");
  if (builds_kokkos || !text_has(cmake.code, R"((?i)\bfind_package\s*\(\s*Kokkos\b)")) return arguments;

  preparation.guesses.push_back(
      Guess{.choice = "each cell builds Kokkos, as an installed one has a fixed target. Set kokkos_source below.",
            .candidates = {R"(one that is installed for each target: -DKokkos_ROOT=/opt/kokkos-"$ARCHGRID_ARCH")"}});
  Strings configure{R"(cmake -S "$kokkos_source" -B build/kokkos)", "-DCMAKE_BUILD_TYPE=Release"};
  append_all(configure, arguments.words);
  append_all(preparation.commands,
             {"kokkos_source=${KOKKOS_SOURCE:?name the folder of a Kokkos checkout}", wrapped_command(configure),
              R"(cmake --build build/kokkos --parallel "$ARCHGRID_JOBS")",
              R"(cmake --install build/kokkos --prefix "$PWD/build/kokkos-installed")"});
  arguments.words = {R"(-DKokkos_ROOT="$PWD/build/kokkos-installed")"};
  return arguments;
}

/// AMReX takes its target from CMAKE_CUDA_ARCHITECTURES.
BuildArguments amrex_with_cmake(const CMakeProject& cmake) {
  BuildArguments arguments{.words = {"-DAMReX_GPU_BACKEND=CUDA"}, .framework = amrex_name};
  if (!text_has(cmake.code, "AMReX_GPU_BACKEND") && text_has(cmake.code, R"((?i)\bfind_package\s*\(\s*AMReX\b)"))
    arguments.preparation.notes.emplace_back(
        "An installed AMReX has a fixed target: give each cell its own AMReX_ROOT.");
  return arguments;
}

}  // namespace

BuildArguments cmake_framework_arguments(const CMakeProject& cmake, FrameworkRole role) {
  if (text_has(cmake.code, R"(SetupBLT\.cmake)")) {
    return BuildArguments{
        .words = {"-DENABLE_CUDA=ON", R"(-DCMAKE_CUDA_COMPILER="$CUDACXX")", R"(-DCUDA_TOOLKIT_ROOT_DIR="$CUDA_HOME")"},
        .framework = "BLT"};
  }
  if (role == FrameworkRole::optional) return {};
  if (text_has(cmake.code, "AMReX_GPU_BACKEND|AMReX::")) return amrex_with_cmake(cmake);
  if (text_has(cmake.code, "Kokkos_ENABLE_CUDA|Kokkos::kokkos")) return kokkos_with_cmake(cmake);
  return {};
}

std::optional<BuildArguments> make_framework_arguments(const std::string& code) {
  if (text_has(code, R"(Tools/GNUMake/Make\.(defs|rules))"))
    return BuildArguments{.words = {"USE_CUDA=TRUE", R"(CUDA_ARCH="$ARCHGRID_ARCH")"}, .framework = amrex_name};
  if (!text_has(code, R"(\bMakefile\.kokkos\b)")) return std::nullopt;
  BuildArguments arguments{.words = {"KOKKOS_DEVICES=Cuda", R"(KOKKOS_ARCH="$kokkos_arch")"}, .framework = "Kokkos"};
  arguments.preparation.commands = {name_kokkos_arch};
  return arguments;
}

}  // namespace archgrid

#include "core/base/errors.hpp"
#include "core/binaries/host_compilers.hpp"
#include "core/lifecycle/result_check.hpp"
#include "core/matrix/plan.hpp"
#include "core/model/image.hpp"
#include "core/placement/placement.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

const std::string some_digest = "sha256:" + std::string(64, 'a');

PlannedCell cell_with(const std::string& values, const std::string& rest = "") {
  const auto text = "version: 2\nmatrix: {include: [{" + values + "}]}\n" + rest;
  return make_plan(parse_matrix(text, "m.yml"), {}).cells.at(0);
}

Compiler gcc_of(const char* version) { return {CompilerFamily::gcc, version}; }

Host host_with(std::int64_t id, const Strings& toolkits, std::vector<Compiler> compilers = {}) {
  Host host{.id = id, .name = "host" + std::to_string(id), .online = true};
  for (const auto& version : toolkits) host.inventory.toolkits.push_back({.version = version});
  host.inventory.compilers = std::move(compilers);
  host.inventory.can_set_up = true;
  return host;
}

Placement placed(const PlannedCell& cell, const std::vector<Host>& hosts) {
  return place({cell.demand, Code{Source{SourceKind::snapshot}}}, hosts);
}

TEST(ImageName, FollowsDockersRules) {
  EXPECT_EQ(ImageName::parse("ubuntu").text(), "docker.io/library/ubuntu:latest");
  EXPECT_EQ(ImageName::parse("docker://nvidia/cuda:12.8.1-devel").text(), "docker.io/nvidia/cuda:12.8.1-devel");
  EXPECT_EQ(ImageName::parse("Lab.org:5000/a/b_c:1@" + some_digest).text(), "lab.org:5000/a/b_c@" + some_digest);
}

TEST(ImageName, IsNeverAnOptionAFileOrATransport) {
  for (const auto* text :
       {"--privileged", "x --volume /:/host", "/images/x.sif", "oci:/tmp/x", "docker-archive:x.tar:y", "lab.org/a/../b",
        "lab.org/", "${{ matrix.image }}", "x@sha256:abc"})
    EXPECT_THROW(ImageName::parse(text), InputError) << text;
  EXPECT_THROW(parse_matrix("image: {name: x, volumes: ['/:/host']}", "m.yml"), InputError);
}

TEST(ImageName, IsAllowedOnlyAsItsOwnerMeant) {
  const auto allows = [](const char* pattern, const std::string& image) {
    return is_image_allowed(ImageName::parse(image), {normalise_image_pattern(pattern)});
  };
  EXPECT_TRUE(allows("ghcr.io", "ghcr.io/lab/x:1"));
  EXPECT_TRUE(allows("nvidia/cuda", "docker.io/nvidia/cuda@" + some_digest));
  EXPECT_TRUE(allows("ubuntu:24.*", "ubuntu:24.04"));
  EXPECT_TRUE(allows("*", "lab.org:5000/x"));
  EXPECT_FALSE(allows("ghcr.io", "ghcr.io.example.org/lab/x"));
  EXPECT_FALSE(allows("ghcr.io/lab/*", "ghcr.io/lab2/x"));
  EXPECT_FALSE(allows("*.lab.org/*", "example.org/x.lab.org/y"));
  EXPECT_FALSE(allows("nvidia/cuda", "nvidia/cuda-evil"));
  EXPECT_FALSE(allows("ubuntu:24.04", "ubuntu:24.04@" + some_digest));
}

TEST(CompilerAxis, TakesTheUsualSpellings) {
  for (const std::string text : {"gcc-13", "GCC 13", "g++-13", "gcc13", "gcc@13", "gcc/13"})
    EXPECT_EQ(cell_with("compiler: " + text).values.at("compiler"), "gcc-13");
  EXPECT_EQ(cell_with("compiler: default", "compiler: clang").demand.compiler, std::nullopt);
  EXPECT_THROW(cell_with("compiler: icx"), InputError);
}

TEST(CompilerAxis, IsUnsupportedOnlyIfNoReleaseThatTheCellAllowsTakesIt) {
  EXPECT_EQ(cell_with("toolkit: 12, compiler: clang-20").unsupported,
            "CUDA 12 does not support Clang 20; it takes Clang 19 at most");
  EXPECT_TRUE(cell_with("toolkit: 12.4.1, compiler: gcc-14.2").unsupported);
  for (const auto* values : {"toolkit: 12, compiler: gcc-14", "toolkit: 13, compiler: gcc-40", "compiler: gcc-40",
                             "toolkit: 14.0, compiler: gcc-40", "toolkit: 11.8, compiler: gcc"})
    EXPECT_EQ(cell_with(values).unsupported, std::nullopt) << values;
}

TEST(CompilerAxis, GoesWithAToolkitThatTakesIt) {
  const auto host = host_with(1, {"12.4.131"}, {gcc_of("14.2.0")});
  EXPECT_THAT(describe(placed(cell_with("toolkit: 12, compiler: gcc-14"), {host})), HasSubstr("toolkit install 12.8"));
  EXPECT_THAT(describe(placed(cell_with("toolkit: 12, compiler: gcc"), {host})), HasSubstr("compiler install gcc-13"));
}

TEST(Setup, GoesToAHostWithItsToolkitIfThereIsOneAndNeverToAnOldAgent) {
  const auto cell = cell_with("toolkit: 13", "setup: module load cuda");
  auto bare = host_with(1, {});
  EXPECT_THAT(placed(cell, {bare, host_with(2, {"13.0.88"})}).taker_names, ElementsAre("host2"));
  EXPECT_THAT(placed(cell, {bare}).taker_names, ElementsAre("host1"));
  bare.inventory.can_set_up = false;
  EXPECT_EQ(placed(cell, {bare}).kind, Placement::Kind::unavailable);
}

TEST(HostCompilers, TrustObjectsAndSayWhenALinkedFileCannotTell) {
  const auto judged = [](const std::vector<Binary>& binaries) {
    HostCompilers compilers;
    for (const auto& binary : binaries) compilers.add(binary);
    Outcome outcome{CellState::built};
    compilers.judge(gcc_of("11.4.0"), CompilerChoice::parse("gcc-11"), outcome);
    return outcome;
  };
  const Binary program{.compilers = {gcc_of("11.4.0"), gcc_of("13.3.0")}};
  const auto object_of = [](const char* version) { return Binary{.is_linked = false, .compilers = {gcc_of(version)}}; };
  EXPECT_EQ(judged({program, object_of("11.4.0")}).evidence.host_compiler, "gcc 11.4.0");
  EXPECT_EQ(judged({program, object_of("13.3.0")}).state, CellState::wrong_binary);
  EXPECT_THAT(judged({program}).warnings, ElementsAre(HasSubstr("gcc 11.4.0 and gcc 13.3.0")));
}

TEST(ResultCheck, RefusesAPassWithoutTheCellsCompilerOrImage) {
  const auto demand = cell_with("compiler: gcc-13, image: ubuntu, gpus: 0").demand;
  const auto check = [&](const char* compiler, const char* image) {
    AttemptResult result{Outcome{CellState::passed}, {TestResult{"t", TestStatus::passed}}};
    result.outcome.evidence.host_compiler = compiler;
    result.outcome.evidence.image = UsedImage{image};
    check_result(result, Phase::test, demand, std::nullopt);
  };
  EXPECT_NO_THROW(check("gcc 13.3.0 (/usr/bin/g++)", "docker.io/library/ubuntu:latest"));
  EXPECT_THROW(check("gcc 12.2.0", "docker.io/library/ubuntu:latest"), InputError);
  EXPECT_THROW(check("gcc 13.3.0", "docker.io/library/debian:latest"), InputError);
}

}  // namespace
}  // namespace archgrid::test

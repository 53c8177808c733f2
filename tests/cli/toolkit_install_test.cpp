#include <future>

#include "agent/inventory/host_environment.hpp"
#include "agent/toolkits/toolkit_request.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "tests/support/assertions.hpp"
#include "tests/support/host_sandbox.hpp"

namespace archgrid::test {
namespace {

/// A toolkit that `--if-missing` accepts, and that has no CUPTI, whatever the host's own has.
fs::path make_toolkit_without_cupti(const fs::path& root) {
  copy_compiler(root);
  for (const auto* header : {"cublas_v2.h", "cusolverDn.h", "cusparse.h", "cufft.h", "curand.h", "nvrtc.h"})
    write_file(root / "include" / header, "");
  for (const auto& library : math_libraries()) write_file(root / formatted("lib/lib{}.so", library), "");
  return root;
}

/// The real micromamba, with a channel on disk in conda-forge's place. Its packages are empty, except that the
/// compiler's install script mirrors the host's real toolkit into the prefix, and CUPTI's makes an empty library.
class ToolkitInstallTest : public ::testing::Test, protected HostSandbox {
 protected:
  void SetUp() override {
    if (find_program("micromamba", environment_value("PATH")).empty()) GTEST_SKIP() << "micromamba is not on PATH";
    write_file(home / ".condarc", formatted("channel_alias: file://{}/channels\n", home.string()));
    Strings records{make_package("cuda-version"),
                    make_package("cuda-cupti", R"(mkdir "$PREFIX/lib"; touch "$PREFIX/lib/libcupti.so.0")")};
    for (const auto& name : ToolkitRequest::for_version(release).packages) {
      if (!name.starts_with("cuda-version"))
        records.push_back(make_package(name, name == "cuda-nvcc-impl" ? mirror_script() : ""));
    }
    write_file(channel / "repodata.json",
               formatted(R"({{"info": {{"subdir": "noarch"}}, "packages": {{{}}}}})", join(records, ",")));
  }

  /// Returns its entry in the channel's index.
  std::string make_package(const std::string& name, const std::string& install_script = "") const {
    const auto content = home / "packages" / name;
    const auto fields =
        formatted(R"("name": "{}", "version": "{}", "build": "0", "build_number": 0, "depends": [])", name, release);
    write_file(content / "info/index.json", "{" + fields + "}");
    const auto script = formatted("bin/.{}-post-link.sh", name);
    write_file(content / "info/files", script + "\n");
    write_script(content / script, install_script);
    const auto archive = channel / formatted("{}-{}-0.tar.bz2", name, release);
    fs::create_directories(channel);
    // CMake brings its own bzip2.
    EXPECT_EQ(capture_process({{"cmake", "-E", "tar", "cjf", archive, "info", "bin"}, content}).outcome.code, 0);
    const auto bytes = read_file(archive);
    return formatted(R"("{}": {{{}, "size": {}, "sha256": "{}"}})", archive.filename().string(), fields, bytes.size(),
                     sha256_hex(bytes));
  }

  /// Ends by running the test's own script, if there is one.
  std::string mirror_script() const {
    return formatted(R"(cd {}
for part in bin include lib lib64 nvvm targets; do [ ! -e $part ] || cp -RPs "$PWD/$part" "$PREFIX"; done
cp --remove-destination bin/nvcc "$PREFIX/bin/nvcc"
[ ! -e ~/after-link ] || ~/after-link)",
                     shell_word(real_toolkit().root));
  }

  CapturedProcess install() const { return archgrid({"toolkit", "install", release, "--json"}); }

  std::string release{major_minor(real_toolkit().version)};
  fs::path channel = home / "channels/conda-forge/noarch";
};

TEST_F(ToolkitInstallTest, TwoAtOnceInstallItOnce) {
  auto other = std::async(std::launch::async, [this] { return install(); });
  const auto one = install();
  const auto two = other.get();
  EXPECT_EQ(one.outcome.code, 0) << one.errors;
  EXPECT_THAT(one.errors + two.errors, Not(HasSubstr("micromamba activate")));
  EXPECT_EQ(two.outcome.code, 0) << two.errors;
  EXPECT_THAT((Strings{one.output, two.output}),
              ::testing::UnorderedElementsAre(::testing::StartsWith("{\n  \"installed\": true"),
                                              ::testing::StartsWith("{\n  \"installed\": false")));
  const auto toolkit = toolkits_in_home().at(0);
  EXPECT_EQ(toolkit.root, own_toolkits / release);
  EXPECT_EQ(toolkit.origin, "archgrid");
  EXPECT_FALSE(fs::exists(own_toolkits / ".downloads"));
}

TEST_F(ToolkitInstallTest, AnInterruptedInstallIsHiddenAndCanBeRepeated) {
  write_script(home / "after-link", "touch ~/linked; sleep 600");
  {
    const std::jthread interrupted(
        [this](const std::stop_token& stop) { archgrid({"toolkit", "install", release}, stop); });
    ASSERT_TRUE(eventually([this] { return fs::exists(home / "linked"); }));
  }
  ASSERT_TRUE(fs::exists(own_toolkits / release / "bin/nvcc"));
  environment["CONDA_PREFIX"] = own_toolkits / release;
  EXPECT_THAT(toolkits_in_home(), IsEmpty());
  EXPECT_THAT(archgrid({"doctor", "--toolkit-path", own_toolkits / release}).errors, HasSubstr("has not finished"));

  fs::remove(home / "after-link");
  EXPECT_THAT(install().output, HasSubstr(R"("installed": true)"));
  EXPECT_EQ(toolkits_in_home().size(), 1);
}

TEST_F(ToolkitInstallTest, AToolkitThatCannotCompileStaysHidden) {
  environment["NVCC_APPEND_FLAGS"] = "-lno_such_library";
  const auto result = install();
  EXPECT_EQ(result.outcome.code, 3);
  EXPECT_THAT(result.errors, HasSubstr("cannot compile a kernel"));
  EXPECT_THAT(toolkits_in_home(), IsEmpty());
}

TEST_F(ToolkitInstallTest, TheCommandThatDoctorGivesAddsCuptiToAToolkitThatLacksIt) {
  environment["ARCHGRID_TOOLKIT_SEARCH"] = "named";
  environment["ARCHGRID_TOOLKITS"] = make_toolkit_without_cupti(home / "cuda");
  driver.set_cards({"sm_90"}, "580.65.06");
  EXPECT_THAT(archgrid({"doctor"}).output, AllOf(HasSubstr("no toolkit has a CUPTI for Stand-in GPU 90"),
                                                 HasSubstr("run: archgrid toolkit install 13 --if-missing")));

  const auto result = archgrid({"toolkit", "install", "13", "--if-missing"});
  EXPECT_EQ(result.outcome.code, 0) << result.errors;
  EXPECT_EQ(toolkits_in_home().at(0).cupti, own_toolkits / ("cupti-" + release) / "lib/libcupti.so.0");
  EXPECT_THAT(archgrid({"doctor"}).output, Not(HasSubstr("CUPTI")));
}

TEST_F(ToolkitInstallTest, AReleaseThatTheChannelLacksFails) {
  const auto result = archgrid({"toolkit", "install", "99.1"});
  EXPECT_EQ(result.outcome.code, 3);
  EXPECT_THAT(result.errors, HasSubstr("CUDA 99.1 is not installed: micromamba exited with code 1"));
  EXPECT_THAT(result.errors, HasSubstr("libmamba"));
}

TEST(ToolkitRequestTest, IfMissingLeavesAHostWithThatToolkitAlone) {
  HostSandbox host;
  const auto root = make_toolkit_without_cupti(host.home / "cuda");
  write_file(root / "lib/libcupti.so", "");
  host.environment["ARCHGRID_TOOLKITS"] = root;
  const auto result =
      host.archgrid({"toolkit", "install", std::string(major_minor(real_toolkit().version)), "--if-missing"});
  EXPECT_EQ(result.output, formatted("CUDA {} is already in {}\n", real_toolkit().version, root.string()));
  EXPECT_FALSE(fs::exists(host.own_toolkits));
}

TEST(ToolkitRequestTest, ThirteenInstallsItsFirstReleaseAndAcceptsAnyWithTheMathLibraries) {
  const auto request = ToolkitRequest::for_version("13");
  EXPECT_THAT(request.packages, ::testing::Contains("cuda-version=13.0"));
  EXPECT_TRUE(request.is_met_by({.version = "13.2.51", .libraries = math_libraries()}));
  EXPECT_FALSE(request.is_met_by({.version = "13.0.88", .libraries = {"cublas"}}));
  EXPECT_FALSE(request.is_met_by({.version = "12.8.93", .libraries = math_libraries()}));
}

TEST(ToolkitRequestTest, NvidiasNumberOfAnUpdateInstallsItsNvcc) {
  EXPECT_THAT(ToolkitRequest::for_version("12.8.1").packages,
              ::testing::IsSupersetOf({"cuda-version=12.8", "cuda-nvcc-impl=12.8.93"}));
}

TEST(ToolkitRequestTest, RefusesVersionsThatCannotBeInstalled) {
  const HostSandbox host;
  for (const char* version : {"12", "12.7", "11.8", "12.8.1.1", "12.08", "../12.8", "latest"}) {
    const auto result = host.archgrid({"toolkit", "install", version});
    EXPECT_EQ(result.outcome.code, 2) << version;
    EXPECT_THAT(result.errors, HasSubstr(version));
  }
  EXPECT_THAT(host.archgrid({"toolkit", "install", "13", "--with", "cudnn"}).errors,
              HasSubstr("--with takes 'cuquantum'"));
  EXPECT_FALSE(fs::exists(host.own_toolkits));
}

}  // namespace
}  // namespace archgrid::test

#include "core/starter/build_words.hpp"

#include <array>
#include <map>

#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

bool is_negative_switch(const std::string& name) {
  return text_has(name, "(?i)(^|_)(NO|NOT|DISABLE|WITHOUT|SKIP|HAVE|HAS|IS)_");
}

}  // namespace

bool is_cuda_switch(const std::string& name) {
  if (is_negative_switch(name)) return false;
  const std::string pattern =
      R"((?i)^((\w+_)?(USE|WITH|ENABLE|BUILD|FORCE)_?|[a-z0-9]+_)?(CUDA|GPU)(_(ENABLED?|SUPPORT|BACKEND|EXT))?$)";
  return text_has(name, pattern) && !text_has(name, "(?i)CLANG|HIP|STATIC|DEBUG");
}

Strings cuda_switches_among(const Strings& names) {
  Strings for_cuda;
  Strings for_any_gpu;
  for (const auto& name : names) {
    if (is_cuda_switch(name)) append_distinct(text_has(name, "(?i)CUDA") ? for_cuda : for_any_gpu, name);
  }
  return for_cuda.empty() ? for_any_gpu : for_cuda;
}

bool is_test_switch(const std::string& name) {
  return !is_negative_switch(name) &&
         text_has(name, R"((?i)^((\w+_)?(USE|WITH|ENABLE|BUILD|RUN)|[a-z0-9]+)_(UNIT_?)?(TESTS?|TESTING)$)") &&
         !text_has(name, "(?i)^(INSTALL|PERF|PERFORMANCE|SLOW|LONG|MPI|PYTHON|FUZZ)_");
}

bool is_target_variable(const std::string& name) {
  const std::string pattern = R"((?i)^([a-z]\w*_)?((CUDA|GPU|NVCC|SM)_?(ARCH(S|ITECTURES?|_LIST|_BIN)?|SMS?|CC)|)"
                              R"((CUDA_|COMPUTE_)CAPABILIT(Y|IES)|COMPUTE_CAP|CUDA_COMPUTE)$)";
  return text_has(name, pattern) && !text_has(name, "(?i)^CMAKE_|CLANG|HIP|AMD|(^|_)(MIN|MAX|KNOWN|SUPPORTED|ALL)_");
}

bool means_on(const std::string& value) { return text_has(value, "(?i)^(ON|TRUE|YES|Y|1)$"); }

bool means_off(const std::string& value) { return text_has(value, "(?i)^(OFF|FALSE|NO|N|0)$"); }

std::string on_like(const std::string& off) {
  static const std::map<std::string, std::string> opposites{
      {"off", "on"}, {"false", "true"}, {"no", "yes"}, {"n", "y"}};
  const auto opposite = opposites.find(lowercase(off));
  if (opposite == opposites.end()) return "1";
  return off == opposite->first ? opposite->second : uppercase(opposite->second);
}

std::string target_spelled_like(const std::string& example) {
  constexpr std::array<std::pair<const char*, const char*>, 5> spellings{{
      {R"(^\d\d?\.\d\b)", R"sh($(sed -E 's/[0-9][af]?$/.&/' <<<"$ARCHGRID_ARCH"))sh"},
      {R"(^(3[057]|5[023]|6[012]|[7-9]\d|1[0-2]\d)[af]?\b)", "$ARCHGRID_ARCH"},
      {R"(^sm_\d)", "sm_$ARCHGRID_ARCH"},
      {R"(^compute_\d)", "compute_$ARCHGRID_ARCH"},
      {R"(^--?(gencode|generate-code|arch|gpu-architecture)[= ]+["']?(arch=compute_|compute_|sm_|native|all))",
       "$ARCHGRID_GENCODE"},
  }};
  for (const auto& [pattern, spelling] : spellings) {
    if (text_has(example, pattern)) return spelling;
  }
  return {};
}

std::string wrapped_command(const Strings& words) {
  constexpr std::size_t width = 110;
  Strings lines;
  for (const auto& word : words) {
    if (lines.empty() || lines.back().size() + word.size() >= width) {
      lines.push_back(word);
    } else {
      lines.back() += " " + word;
    }
  }
  return join(lines, " \\\n  ");
}

}  // namespace archgrid

#include "agent/steps/result_files.hpp"

#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/mapped_file.hpp"
#include "core/results/benchmark_json.hpp"

namespace archgrid {

ResultFiles::ResultFiles(const StepRunner& runner, Strings patterns) : runner_(runner), patterns_(std::move(patterns)) {
  for (const auto& pattern : patterns_) {
    for (const auto& file : files_of(pattern)) fs::remove(file);
  }
}

Paths ResultFiles::files_of(const std::string& pattern) const {
  auto files = files_matching(runner_.directory, pattern);
  std::erase_if(files, [&](const fs::path& file) { return !runner_.surroundings.holds(file); });
  return files;
}

std::vector<TestResult> ResultFiles::read_new(const FaultFinder& find_fault, Strings& faults, Readings& readings) {
  last_read_.clear();
  last_written_.clear();
  std::vector<TestResult> tests;
  for (const auto& pattern : patterns_) {
    for (const auto& file : files_of(pattern)) {
      written_patterns_.push_back(pattern);
      try {
        const MappedFile content(file);
        // A file past the limit is refused below, without being read.
        const auto digest = content.bytes().size() > max_junit_bytes ? "large" : sha256_hex(content.bytes());
        if (std::exchange(digests_[file.lexically_normal()], digest) == digest) continue;
        last_read_.push_back(file.lexically_normal());
        if (is_json_object(content.bytes())) {
          readings.append(read_benchmark_json(content.bytes()));
          continue;
        }
        last_written_.push_back(fs::last_write_time(file));
        auto read = read_junit(content.bytes(), find_fault, &readings);
        if (tests.empty()) tests.swap(read);  // so that many tests are not held twice
        std::ranges::move(read, std::back_inserter(tests));
      } catch (const InputError& error) {
        faults.push_back(formatted("cannot use the results in {}: {}",
                                   file.lexically_relative(runner_.directory).string(), error.what()));
      }
    }
  }
  return tests;
}

void ResultFiles::discard_last() {
  for (const auto& file : std::exchange(last_read_, {})) {
    if (runner_.surroundings.holds(file)) fs::remove(file);
    digests_.erase(file);
  }
}

Strings ResultFiles::never_written() const {
  auto patterns = patterns_;
  std::erase_if(patterns, [&](const std::string& pattern) { return contains(written_patterns_, pattern); });
  return patterns;
}

}  // namespace archgrid

#include "core/results/junit.hpp"

#include <cmath>
#include <pugixml.hpp>
#include <unordered_map>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/numbers.hpp"
#include "core/base/terminal_text.hpp"
#include "core/results/junit_batches.hpp"
#include "core/results/runner_summaries.hpp"
#include "core/results/xml_encoding.hpp"

namespace archgrid {
namespace {

std::string_view attribute(const pugi::xml_node& node, const char* name) { return node.attribute(name).value(); }

std::string text_of(const pugi::xml_node& node) {
  std::string text;
  for (const auto& part : node.children()) text += part.value();
  return std::string(trim(text));
}

/// The element's text, after its `message` unless the text repeats that.
std::string message_of(const pugi::xml_node& node) {
  const auto text = text_of(node);
  const std::string summary(trim(attribute(node, "message")));
  if (text.find(summary.substr(0, summary.find('\n'))) != std::string::npos) return text.empty() ? summary : text;
  return text.empty() ? summary : summary + "\n" + text;
}

std::string name_of_case(const pugi::xml_node& test) {
  std::string name(attribute(test, "name"));
  std::string group(attribute(test, "classname"));
  if (name.empty() && group.empty()) group = attribute(test.parent(), "name");
  if (name.empty()) return group.empty() ? "(unnamed)" : group;
  return group.empty() || group == name ? name : group + "." + name;
}

/// ctest also writes `skipped` for a test that it could not start, such as one whose program is missing.
bool is_ctest_failure_to_start(const pugi::xml_node& test) {
  const auto skipped = test.child("skipped");
  return attribute(test, "status") == "notrun" && !skipped.empty() && !test.attribute("result") &&
         !attribute(skipped, "message").starts_with("SKIP_");
}

/// After a skip in its global environment, GoogleTest calls each test completed, with the clock's zero for its start.
bool was_never_started_by_gtest(const pugi::xml_node& test) {
  const auto start = attribute(test, "timestamp");
  return attribute(test, "result") == "completed" &&
         (start.starts_with("1970-01-01") || start.starts_with("1969-12-31"));
}

/// ctest passes any program that exits with 0, also one whose own summary says that it ran nothing.
bool is_empty_pass_of_ctest(const pugi::xml_node& test) {
  return attribute(test, "status") == "run" && !test.attribute("result") &&
         RunnerSummaries(text_of(test.child("system-out"))).ran_nothing();
}

TestStatus status_of(const pugi::xml_node& test) {
  const auto status = lowercase(attribute(test, "status"));
  const auto result = attribute(test, "result");
  const bool is_skipped = !test.child("skipped").empty();
  const bool may_fail = attribute(test.child("skipped"), "message").find("!mayfail") != std::string_view::npos;
  if (is_skipped && may_fail) return TestStatus::skipped;  // Catch2 writes a `failure` too
  if (attribute(test.child("failure"), "message").starts_with("Failed: Timeout "))
    return TestStatus::timed_out;  // pytest-timeout
  if (!test.child("failure").empty() || !test.child("error").empty() || status.starts_with("fail") ||
      status.starts_with("error") || is_ctest_failure_to_start(test)) {
    return TestStatus::failed;
  }
  if (is_skipped || status == "notrun" || status == "disabled" || status.starts_with("skip") || result == "skipped" ||
      result == "suppressed" || was_never_started_by_gtest(test) || is_empty_pass_of_ctest(test)) {
    return TestStatus::skipped;
  }
  return test.child("flakyFailure").empty() && test.child("flakyError").empty() ? TestStatus::passed
                                                                                : TestStatus::flaky;
}

TestResult read_case(const pugi::xml_node& test, const FaultFinder& find_fault) {
  const double seconds = test.attribute("time").as_double();
  TestResult result{.name = shortened(plain_text(name_of_case(test)), max_test_name_bytes),
                    .status = status_of(test),
                    .duration_ms = seconds > 0 && seconds < 1e9 ? std::llround(seconds * 1000) : 0};
  if (find_fault && (result.status == TestStatus::passed || result.status == TestStatus::flaky)) {
    const auto fault = find_fault(text_of(test.child("system-out")) + "\n" + text_of(test.child("system-err")));
    if (!fault.empty()) return {result.name, TestStatus::failed, result.duration_ms, "it " + fault};
  }
  if (result.status == TestStatus::passed) return result;
  Strings parts;
  for (const auto& child : test.children()) {
    const std::string_view kind = child.name();
    const bool is_output = kind == "system-out" || kind == "system-err";
    if (kind == "properties" || (is_output && !is_failure(result.status))) continue;
    if (auto part = message_of(child); !part.empty()) parts.push_back(std::move(part));
  }
  result.message = fit_test_message(join(parts, "\n"));
  return result;
}

/// Those that are numbers.
using Properties = std::vector<std::pair<std::string, double>>;

Properties properties_of(const pugi::xml_node& owner) {
  Properties properties;
  for (const auto& property : owner.child("properties").children("property")) {
    const auto name = attribute(property, "name");
    const auto value = parse_number(property.attribute("value").as_string(property.child_value()));
    if (value && !name.empty() && name != "cmake_labels") properties.emplace_back(name, *value);
  }
  return properties;
}

void add_properties(const Properties& properties, std::string_view owner_name, Readings& readings) {
  for (const auto& [name, value] : properties)
    readings.add(owner_name.empty() ? name : formatted("{}/{}", owner_name, name), value);
}

[[noreturn]] void refuse_as_not_xml(const pugi::xml_parse_result& parsed, std::size_t offset) {
  throw InputError(formatted("it is cut short, or is not XML: {} at byte {}", lowercase(parsed.description()), offset));
}

class CaseCollector {
 public:
  CaseCollector(const JunitBatches& batches, pugi::xml_encoding encoding, const FaultFinder& find_fault)
      : batches_(batches), encoding_(encoding), find_fault_(find_fault) {
    tests.reserve(std::min(batches.case_count(), max_tests_per_cell) + 16);
  }

  /// `depth` is that of the children.
  void read_children(const pugi::xml_node& parent, int depth) {  // NOLINT(misc-no-recursion): the depth is limited
    for (const auto& node : parent.children()) {
      if (depth > max_junit_depth)
        throw InputError(formatted("elements nest deeper than the limit of {}", max_junit_depth));
      if (const auto* batch = batch_of(node)) {
        pugi::xml_document document;
        read_children(parse_batch(*batch, parent, document), depth);
      } else {
        read_node(node);
        read_children(node, depth + 1);
      }
    }
  }

  void add_properties_to(Readings& readings) const {
    for (const auto& [name, properties] : suites_) add_properties(properties, name, readings);
    for (const auto& [place, properties] : properties_of_cases_)
      add_properties(properties, tests[place].name, readings);
  }

  std::vector<TestResult> tests;

 private:
  const JunitBatches::Batch* batch_of(const pugi::xml_node& node) const {
    if (node.type() != pugi::node_element || node.name() != batches_.stand_in_name()) return nullptr;
    return &batches_.at(node.attribute("index").as_ullong());
  }

  /// Returns the cases' parent, which has the name of their real one.
  pugi::xml_node parse_batch(const JunitBatches::Batch& batch, const pugi::xml_node& real_parent,
                             pugi::xml_document& document) const {
    auto parent = document.append_child("cases");
    parent.append_attribute("name") = real_parent.attribute("name").value();
    const auto parsed = parent.append_buffer(batch.xml.data(), batch.xml.size(), pugi::parse_default, encoding_);
    if (!parsed) refuse_as_not_xml(parsed, batches_.offset_in_file(batch) + parsed.offset);
    return parent;
  }

  void read_node(const pugi::xml_node& node) {
    const std::string_view kind = node.name();
    const bool is_fault_of_suite =
        (kind == "error" || kind == "failure") && std::string_view(node.parent().name()).starts_with("testsuite");
    if (kind == "testsuite") start_suite(node);
    if (kind == "testcase") add_case(node);
    if (is_fault_of_suite) {
      tests.push_back({.name = shortened(plain_text(name_of_case(node.parent())), max_test_name_bytes),
                       .message = fit_test_message(message_of(node))});
    }
    if (tests.size() > max_tests_per_cell)
      throw InputError(formatted("it has more than the limit of {} tests", max_tests_per_cell));
  }

  /// pytest-rerunfailures leaves a case that looks like a pass for each failed try. It is left out of the suite's
  /// total.
  bool may_hold_failed_tries(const pugi::xml_node& suite) const {
    std::int64_t case_count = 0;
    for (const auto& child : suite.children()) {
      if (const auto* batch = batch_of(child)) case_count += static_cast<std::int64_t>(batch->case_count);
      if (std::string_view(child.name()) == "testcase") ++case_count;
    }
    return attribute(suite, "name") == "pytest" || case_count > suite.attribute("tests").as_llong(INT64_MAX);
  }

  void start_suite(const pugi::xml_node& suite) {
    has_failed_tries_ = may_hold_failed_tries(suite);
    passes_.clear();
    suites_.emplace_back(attribute(suite, "name"), properties_of(suite));
  }

  void add_case(const pugi::xml_node& node) {
    auto test = read_case(node, find_fault_);
    // pytest leaves one without a name for the test in which it was ended.
    if (test.status == TestStatus::passed && !node.attribute("name") && !node.attribute("classname")) return;
    const auto earlier_try = passes_.extract(test.name);
    const auto place = earlier_try ? earlier_try.mapped() : tests.size();
    if (has_failed_tries_ && test.status == TestStatus::passed) passes_[test.name] = place;
    if (earlier_try && test.status == TestStatus::passed) test.status = TestStatus::flaky;
    if (!node.child("properties").empty()) properties_of_cases_.erase(place);
    if (auto properties = properties_of(node); !properties.empty()) properties_of_cases_[place] = std::move(properties);
    (earlier_try ? tests[place] : tests.emplace_back()) = std::move(test);
  }

  const JunitBatches& batches_;
  pugi::xml_encoding encoding_;
  const FaultFinder& find_fault_;
  std::vector<std::pair<std::string, Properties>> suites_;
  std::map<std::size_t, Properties> properties_of_cases_;  // by their places in `tests`
  bool has_failed_tries_ = false;
  std::unordered_map<std::string, std::size_t> passes_;  // in such a suite, by name: their places in `tests`
};

}  // namespace

std::vector<TestResult> read_junit(std::string_view xml, const FaultFinder& find_fault, Readings* properties,
                                   std::size_t batch_bytes) {
  if (xml.size() > max_junit_bytes)
    throw InputError(formatted("it is larger than the limit of {} MiB", max_junit_bytes >> 20));
  if (trim(xml).empty()) throw InputError("it is empty");
  const auto recoded = recoded_as_utf8(xml);
  if (recoded) xml = *recoded;
  const JunitBatches batches(xml, batch_bytes);
  pugi::xml_document document;
  const auto parsed = document.load_buffer(batches.outline().data(), batches.outline().size());
  if (!parsed) refuse_as_not_xml(parsed, batches.offset_in_file(parsed.offset));
  const std::string_view root = document.document_element().name();
  if (root != "testsuites" && root != "testsuite") {
    throw InputError(formatted("it is not JUnit XML: its root is <{}>", shortened(root, 80)));
  }
  CaseCollector collector(batches, parsed.encoding, find_fault);
  collector.read_children(document, 0);
  if (properties != nullptr) collector.add_properties_to(*properties);
  return std::move(collector.tests);
}

}  // namespace archgrid

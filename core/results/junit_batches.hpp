#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace archgrid {

/// A tree of XML takes several times the memory of its text. So a large file's cases are cut out of it, to be parsed
/// a batch at a time.
class JunitBatches {
 public:
  /// Neighbouring `testcase` elements.
  struct Batch {
    std::string_view xml;
    std::size_t case_count = 0;
    std::size_t stand_in_end = 0;  // in the outline
  };

  /// What is not plain, whole XML stays in the outline, for the parser to judge.
  JunitBatches(std::string_view xml, std::size_t batch_bytes);

  /// The file, with an empty element in the place of each batch. Its attribute `index` says which.
  std::string_view outline() const { return batches_.empty() ? xml_ : outline_; }

  /// The name of those elements, which no file can know.
  const std::string& stand_in_name() const { return stand_in_name_; }

  const Batch& at(std::size_t index) const { return batches_.at(index); }
  std::size_t case_count() const;
  std::size_t offset_in_file(const Batch& batch) const { return batch.xml.data() - xml_.data(); }
  std::size_t offset_in_file(std::size_t offset_in_outline) const;

 private:
  void add_case(std::size_t start, std::size_t end, std::size_t batch_bytes);

  std::string_view xml_;
  std::string stand_in_name_;
  std::vector<Batch> batches_;
  std::string outline_;
};

}  // namespace archgrid

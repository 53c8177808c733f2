#pragma once

#include "core/base/file_slice.hpp"
#include "server/store/output_files.hpp"

namespace archgrid {

class Connection;

/// In JSON, only the file's own fields.
struct CellOutput {
  OutputFile file;
  std::string lease;
  std::int64_t offset = 0;  // in the lease's file

  FileSlice content(const OutputFiles& files) const { return {files.file_of(lease), offset, file.bytes}; }
};

/// What a cell's last build and its last tests have kept. Where both have a path, it is the tests'.
struct OutputsView {
  std::map<std::string, CellOutput> files;  // by path
  Strings left_out;
};

ARCHGRID_DECLARE_OUTPUT_JSON(OutputsView);

OutputsView outputs_view(Connection& connection, std::int64_t cell_id);

/// Refuses with 404 a path that the cell has not kept.
CellOutput require_output(Connection& connection, std::int64_t cell_id, const std::string& path);

}  // namespace archgrid

#pragma once

#include <string>

namespace archgrid {

// The flags that are known to make a compiler neither read nor write a further file.

/// Of GCC and Clang; it stands alone.
bool is_host_flag(const std::string& word);

/// Of nvcc; it stands alone.
bool is_nvcc_flag(const std::string& word);

/// An option of nvcc whose value is a word, a number or a list of targets.
bool is_nvcc_setting(const std::string& name);

/// What nvcc may hand to ptxas, cudafe and fatbinary.
bool is_device_tool_flag(const std::string& word);

}  // namespace archgrid

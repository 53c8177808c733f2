#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/cuda/arch.hpp"

namespace archgrid {

/// The capability of a card as people or the driver name it: "rtx5070 ti", "NVIDIA H100 80GB HBM3", "RTX 40", "8.9".
std::optional<Arch> capability_of_card(std::string_view name);

/// "H100 80GB HBM3" for "NVIDIA H100 80GB HBM3".
std::string common_card_name(std::string_view name);

struct SmiSummary {
  std::string card;  // the first; the table cuts long names short
  std::string driver;
};

/// Reads nvidia-smi's table, or what it prints for -L, -q or --query-gpu=name,driver_version.
/// Its "CUDA Version" is the newest that the driver supports, and says nothing of the toolkit.
SmiSummary read_nvidia_smi(std::string_view output);

}  // namespace archgrid

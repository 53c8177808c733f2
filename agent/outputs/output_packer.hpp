#pragma once

#include <stop_token>
#include "agent/outputs/output_search.hpp"
#include "core/base/secret_masker.hpp"
#include "core/model/outputs.hpp"

namespace archgrid {

/// Copies the files into one, on disk and without the owner's secrets. The smallest go first, so that a core dump
/// cannot crowd out a log. What is past the limit or cannot be copied is left out; only `stop` throws.
Outputs pack_outputs(FoundOutputs found, const fs::path& target, std::int64_t limit_bytes, const SecretMasker& masker,
                     const std::stop_token& stop);

}  // namespace archgrid

#pragma once

#include "agent/base/settings.hpp"
#include "core/base/secret_masker.hpp"
#include "core/model/inspection.hpp"
#include "core/model/states.hpp"
#include "core/model/values.hpp"
#include "process/process.hpp"

namespace archgrid {

/// What steps get of the agent's own environment: what describes the host, and for trusted code what the owner passes.
Environment owner_environment(const AgentSettings& settings, Trust trust);

/// The same in an image, whose own variables stand in for all that names the host's files.
Environment image_environment(const AgentSettings& settings, Trust trust, Environment of_image);

/// Masks the token and the owner's secrets.
SecretMasker masker_for(const AgentSettings& settings);

/// What build steps get. They see no card, and neither `gpu` nor `driver`.
Environment build_environment(Environment environment, const Values& values, const std::optional<Arch>& target,
                              const fs::path& temporary_folder);

/// What test steps get: the build's environment, all the values, and their cards by UUID.
Environment test_environment(Environment environment, const Values& values, const std::vector<Card>& cards);

/// It comes before all others.
void add_library_folder(Environment& environment, const fs::path& folder);

/// Also keeps the user's JIT cache out of it: what an earlier run compiled would load although JIT is forbidden.
void apply_ptx_jit(Environment& environment, PtxJit ptx_jit, const fs::path& temporary_folder);

}  // namespace archgrid

#include "core/binaries/module_loading.hpp"

#include <algorithm>
#include <utility>

#include "core/base/version.hpp"
#include "core/cuda/capability_rules.hpp"
#include "core/cuda/knowledge.hpp"

namespace archgrid {
namespace {

constexpr const char* first_cuda_with_zstd = "12.4";
constexpr const char* first_cuda_with_concat = "13.4";

/// The driver takes the newest that fits. Null if none does.
const Image* best_image(const Module& module, Image::Kind kind, Arch card) {
  const auto runs_on = kind == Image::Kind::sass ? sass_runs_on : ptx_runs_on;
  const Image* best = nullptr;
  for (const auto& image : module.images) {
    if (image.kind == kind && runs_on(image.target, card) && (best == nullptr || image.target > best->target))
      best = &image;
  }
  return best;
}

void raise_needed_driver(ModuleLoading& loading, const std::string& branch) {
  if (compare_versions(branch, loading.needed_driver) > 0) loading.needed_driver = branch;
}

void worsen(ModuleLoading& loading, LoadVerdict verdict) { loading.verdict = std::max(loading.verdict, verdict); }

std::optional<Note> note_of_unread_code(const Module& module) {
  if (!module.unknown_entry.empty()) return Note{NoteKind::unknown_entry, module.unknown_entry};
  if (module.has_tile_ir()) return Note{NoteKind::tile_ir};
  return std::nullopt;
}

/// What archgrid cannot read is never counted as missing.
ModuleLoading not_loading(const Module& module) {
  const auto unread = note_of_unread_code(module);
  return unread ? ModuleLoading{.verdict = LoadVerdict::unknown, .notes = {*unread}} : ModuleLoading();
}

/// By the numbers alone it would suit the card, so its refusal needs a word.
bool is_tegra_code_below(const Image& image, Arch card) {
  return image.kind == Image::Kind::sass && rules_of(image.target).is_tegra &&
         image.target.major_number() == card.major_number() && image.target.number < card.number;
}

}  // namespace

ModuleLoader::ModuleLoader(const Binary& binary, LoadTarget target)
    : target_(std::move(target)), is_linked_(binary.is_linked), is_for_other_cpu_(is_for_other_cpu(binary, target_)) {
  const auto card = *target_.card;
  target_.driver = driver_on(card, target_.driver);
  for (const auto& module : binary.modules) {
    if (!module.toolkits.empty() && (oldest_maker_.empty() || compare_versions(module.toolkits[0], oldest_maker_) < 0))
      oldest_maker_ = module.toolkits[0];
    if (module.role != Module::Role::device_link) continue;
    if (!link_doubt_) link_doubt_ = doubt_about(module);
    for (const auto& image : module.images) {
      const bool fits = image.kind == Image::Kind::sass && sass_runs_on(image.target, card);
      const bool is_new = std::ranges::count(links_, image.target, &Image::target) == 0;
      if (fits && is_new && target_.ptx_jit != PtxJit::force) links_.push_back(&image);
    }
  }
  for (const auto& module : binary.modules) {
    if (!is_linked_ || module.role != Module::Role::relocatable) continue;
    auto alone = load_alone(module);
    if (loads_nothing(alone.verdict) && best_image(module, Image::Kind::ptx, card) != nullptr)
      obstacle_ = std::move(alone);
  }
}

ModuleLoading ModuleLoader::load(const Module& module) const {
  if (is_for_other_cpu_) return not_loading(module);
  return load_by_card(module.role == Module::Role::relocatable ? load_relocatable(module) : load_alone(module));
}

/// A module that does not tell shares the CUDA runtime of the others, and so needs at least their driver.
std::string ModuleLoader::maker_of(const Module& module) const {
  if (!module.toolkits.empty()) return module.toolkits[0];
  return is_past_known_ptx(module.ptx_version()) ? toolkit_releases().back().version : oldest_maker_;
}

ModuleLoading ModuleLoader::load_image(const Module& module, const Image& image) const {
  const bool is_ptx = image.kind == Image::Kind::ptx;
  const auto need = is_ptx ? DriverNeed::of_ptx_version(image.ptx_version, maker_of(module))
                           : DriverNeed::of_machine_code(maker_of(module));
  ModuleLoading loading{is_ptx ? LoadVerdict::jit : LoadVerdict::native, major_of(need.number()),
                        need.is_past_tables()};
  const auto is_met = need.met_by(target_.driver);
  if (is_met == IsMet::no) worsen(loading, LoadVerdict::driver_too_old);
  if (is_met == IsMet::unknown) {
    worsen(loading, LoadVerdict::unknown);
    loading.notes.push_back({NoteKind::past_tables});
  }

  const auto need_driver_of = [&](const char* cuda, NoteKind kind, LoadVerdict without_it) {
    const auto further = DriverNeed::of_ptx_from(cuda);
    const auto branch = major_of(further.number());
    if (loading.needs_unknown_driver || compare_versions(branch, loading.needed_driver) <= 0) return;
    loading.needed_driver = branch;
    if (!further.rules_out(target_.driver)) return;
    worsen(loading, without_it);
    loading.notes.push_back({kind, branch});
  };
  if (image.is_zstd) need_driver_of(first_cuda_with_zstd, NoteKind::compression, LoadVerdict::driver_too_old);
  if (image.is_concatenated) need_driver_of(first_cuda_with_concat, NoteKind::concatenated, LoadVerdict::unknown);
  return loading;
}

/// Why the module may load although archgrid knows of no image that does.
std::optional<Note> ModuleLoader::doubt_about(const Module& module) const {
  if (auto unread = note_of_unread_code(module)) return unread;
  const Image* unpromised = nullptr;
  for (const auto& image : module.images) {
    if (image.kind == Image::Kind::sass && is_unpromised_on(image.target, *target_.card)) unpromised = &image;
  }
  if (unpromised != nullptr && target_.ptx_jit != PtxJit::force)
    return Note{NoteKind::unpromised_on_tegra, unpromised->name()};
  const bool has_lto_only =
      std::ranges::count(module.images, Image::Kind::lto, &Image::kind) == std::ssize(module.images);
  if (has_lto_only && module.role == Module::Role::whole &&
      best_image(module, Image::Kind::lto, *target_.card) != nullptr)
    return Note{NoteKind::lto_only};
  return std::nullopt;
}

ModuleLoading ModuleLoader::load_alone(const Module& module) const {
  const auto card = *target_.card;
  const Image* image = target_.ptx_jit == PtxJit::force ? nullptr : best_image(module, Image::Kind::sass, card);
  if (image != nullptr) return load_image(module, *image);
  if (target_.ptx_jit != PtxJit::forbid) image = best_image(module, Image::Kind::ptx, card);
  auto loading = image == nullptr ? ModuleLoading() : load_image(module, *image);
  if (!loads_nothing(loading.verdict)) return loading;

  if (const auto doubt = doubt_about(module)) {
    const auto need = DriverNeed::of_machine_code(maker_of(module));
    const auto verdict = need.rules_out(target_.driver) ? LoadVerdict::driver_too_old : LoadVerdict::unknown;
    return {verdict, major_of(need.number()), need.is_past_tables(), {*doubt}};
  }
  for (const auto& each : module.images) {
    if (is_tegra_code_below(each, card)) loading.notes.push_back({NoteKind::tegra_only, each.name()});
  }
  return loading;
}

/// Relocatable modules load as a group. If the device link made SASS for the card, the driver uses that alone, and it
/// holds just the modules that nvlink could use for its target. Otherwise the driver links the modules itself: it
/// leaves out those with no code for the card, but fails altogether on PTX that it may not or cannot compile.
ModuleLoading ModuleLoader::load_relocatable(const Module& module) const {
  for (const Image* link : links_) {
    for (const auto kind : {Image::Kind::sass, Image::Kind::ptx, Image::Kind::lto}) {
      if (best_image(module, kind, link->target) != nullptr) return load_image(module, *link);
    }
  }
  if (!links_.empty()) return not_loading(module);
  // The link that is still to come will compile it.
  if (!is_linked_ && best_image(module, Image::Kind::lto, *target_.card) != nullptr)
    return load_image(module, Image{Image::Kind::sass, *target_.card});
  auto loading = obstacle_.value_or(load_alone(module));
  const bool may_link_serve = link_doubt_ && loading.verdict == LoadVerdict::no_code;
  return may_link_serve ? ModuleLoading{.verdict = LoadVerdict::unknown, .notes = {*link_doubt_}} : loading;
}

/// Adds what the card asks of the driver. A CUDA that is newer than the driver's number does not help with that.
ModuleLoading ModuleLoader::load_by_card(ModuleLoading loading) const {
  const auto& first_driver = rules_of(*target_.card).first_driver;
  const auto& driver = target_.driver.number;
  if (loading.verdict == LoadVerdict::no_code || target_.is_card_in_use) return loading;
  raise_needed_driver(loading, first_driver);
  if (driver.empty() || compare_versions(driver, first_driver) >= 0) return loading;
  worsen(loading, LoadVerdict::driver_too_old);
  loading.notes.push_back({NoteKind::first_driver, first_driver});
  return loading;
}

}  // namespace archgrid

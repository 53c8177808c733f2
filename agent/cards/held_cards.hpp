#pragma once

#include <functional>

#include "agent/cards/card_event.hpp"
#include "agent/cards/host_monitor.hpp"
#include "core/model/demand.hpp"

namespace archgrid {

/// The cards of one go at a cell's tests: proven, and held for as long as this exists.
class HeldCards {
 public:
  using Tell = std::function<void(const std::string&)>;

  /// Waits while others use the cards, and tells what for. Throws on `stop`, at the owner's limit, or if too few of
  /// them work.
  HeldCards(const AgentSettings& settings, HostMonitor& monitor, const Demand& demand, Arch gpu, const Tell& tell,
            const std::stop_token& stop);

  const std::vector<Card>& cards() const { return cards_; }
  const std::string& driver_version() const { return driver_version_; }
  const std::vector<Descriptor>& locks() const { return locks_; }

  /// After the tests: what went wrong with a card, or else nothing. With a sick card, a failure is not the code's, and
  /// a pass is not the card's.
  std::string examine(const std::vector<CardEvent>& events, bool has_failed, const std::stop_token& stop);

  /// Whether the driver listed another program on them when they were taken, or examined.
  bool have_had_company() const { return have_had_company_; }

 private:
  /// What keeps the cell from a card.
  struct Occupant {
    std::string description;
    bool is_cell = false;
  };

  void note_company(const DriverReading& reading);
  std::optional<Occupant> program_on(const Card& card, const DriverReading& reading, const std::stop_token& stop);
  std::vector<Card> candidates_in(const DriverInfo& driver, const Demand& demand, Arch gpu) const;
  Occupant try_to_take(const std::vector<Card>& candidates, const DriverReading& reading, std::size_t count,
                       const std::stop_token& stop);

  const AgentSettings& settings_;
  HostMonitor& monitor_;
  std::vector<Card> cards_;
  std::vector<Descriptor> locks_;
  std::string driver_version_;
  bool have_had_company_ = false;
};

}  // namespace archgrid

#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <stop_token>

#include "agent/jobs/cell_company.hpp"
#include "core/base/waiting.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

/// Makes the cells of one machine wait for each other, by the rules of cell_company.hpp. Safe for many threads.
class Turns {
  struct Entry {
    CellAtWork cell;
    SteadyClock::duration time_in_stage{};
    SteadyClock::duration time_beside_builds{};
  };

 public:
  /// One cell's place, from its claim to its end.
  class Seat {
   public:
    using Tell = std::function<void(const std::string&)>;

    /// `gpu` is the capability that the job will use.
    Seat(Turns& turns, const std::optional<Arch>& gpu);
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat();

    /// Returns when the phase may start. Tells what it waits for, and throws on `stop`.
    void await_turn(Phase phase, const CellHabits& habits, const Tell& tell, const std::stop_token& stop);

    /// Whether it is building ahead of an earlier cell, which should have the processor first.
    bool is_ahead() const { return is_ahead_; }

    /// Whether building ahead, its own or another cell's, may have slowed the present phase.
    bool was_crowded() const;

   private:
    Turns& turns_;
    std::list<Entry>::iterator entry_;
    bool is_ahead_ = false;
  };

  /// Nothing if no further cell may be claimed.
  std::optional<Opening> opening(const Inventory& inventory, int most_ahead);

  /// Requested by the next `wake`, which also comes whenever a cell's progress may have made an opening.
  std::stop_token next_change();
  void wake();

 private:
  std::vector<CellAtWork> cells() const;
  /// Call it before any stage changes.
  void count_time();

  std::mutex mutex_;
  std::condition_variable_any moved_on_;
  std::stop_source change_;
  std::list<Entry> entries_;
  CardCounts cards_;
  SteadyClock::time_point counted_until_ = SteadyClock::now();
};

}  // namespace archgrid

#include "agent/jobs/turns.hpp"

#include <algorithm>
#include <utility>

namespace archgrid {

Turns::Seat::Seat(Turns& turns, const std::optional<Arch>& gpu) : turns_(turns) {
  const std::lock_guard lock(turns_.mutex_);
  turns_.count_time();
  entry_ = turns_.entries_.insert(turns_.entries_.end(), Entry{CellAtWork{gpu}});
}

Turns::Seat::~Seat() {
  std::unique_lock lock(turns_.mutex_);
  turns_.count_time();
  turns_.entries_.erase(entry_);
  lock.unlock();
  turns_.wake();
}

void Turns::Seat::await_turn(Phase phase, const CellHabits& habits, const Tell& tell, const std::stop_token& stop) {
  const bool builds = phase == Phase::build;
  std::unique_lock lock(turns_.mutex_);
  const auto move_to = [&](CellStage stage) {
    turns_.count_time();
    *entry_ = Entry{CellAtWork{entry_->cell.gpu, stage, habits}};
  };
  const auto may_start = [&] {
    const auto index = static_cast<std::size_t>(std::distance(turns_.entries_.begin(), entry_));
    return (builds ? may_start_build : may_start_tests)(turns_.cells(), index, turns_.cards_);
  };
  move_to(builds ? CellStage::awaiting_build : CellStage::awaiting_tests);
  if (!may_start()) {
    lock.unlock();
    turns_.wake();
    tell(builds ? "waiting for the host's earlier cells" : "built; waiting for the tests of the host's earlier cells");
    lock.lock();
    if (!turns_.moved_on_.wait(lock, stop, may_start)) throw std::runtime_error("stopped while waiting for its turn");
    tell("");
  }
  move_to(builds ? CellStage::building : CellStage::testing);
  const bool builds_ahead = habits.company == Company::builds_ahead;
  is_ahead_ = builds && builds_ahead && entry_ != turns_.entries_.begin();
  lock.unlock();
  const bool leaves_cores = !builds && habits.cards > 0 && habits.company != Company::none;
  if (builds_ahead || leaves_cores) turns_.wake();
}

bool Turns::Seat::was_crowded() const {
  const std::lock_guard lock(turns_.mutex_);
  turns_.count_time();
  // A short build cannot explain why hours of tests have run out of time.
  const bool had_company = entry_->time_beside_builds * 10 > entry_->time_in_stage;
  return is_ahead_ || (had_company && entry_->cell.habits.company == Company::builds_ahead);
}

std::optional<Opening> Turns::opening(const Inventory& inventory, int most_ahead) {
  const std::lock_guard lock(mutex_);
  cards_.clear();
  for (const auto& card : inventory.driver.cards) {
    const bool is_quarantined = std::ranges::count(inventory.quarantines, card.uuid, &Quarantine::uuid) > 0;
    cards_[card.capability.value()] += is_quarantined ? 0 : 1;
  }
  moved_on_.notify_all();
  return opening_beside(cells(), cards_, most_ahead);
}

std::stop_token Turns::next_change() {
  const std::lock_guard lock(mutex_);
  return change_.get_token();
}

void Turns::wake() {
  const std::lock_guard lock(mutex_);
  std::exchange(change_, std::stop_source()).request_stop();
  moved_on_.notify_all();
}

std::vector<CellAtWork> Turns::cells() const {
  std::vector<CellAtWork> all;
  for (const auto& entry : entries_) all.push_back(entry.cell);
  return all;
}

void Turns::count_time() {
  const auto now = SteadyClock::now();
  const auto passed = now - std::exchange(counted_until_, now);
  const auto is_building = [](const Entry& entry) { return entry.cell.stage == CellStage::building; };
  const auto build_count = std::ranges::count_if(entries_, is_building);
  for (auto& entry : entries_) {
    entry.time_in_stage += passed;
    if (build_count > (is_building(entry) ? 1 : 0)) entry.time_beside_builds += passed;
  }
}

}  // namespace archgrid

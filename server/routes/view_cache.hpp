#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "server/routes/finished_view.hpp"
#include "server/routes/router.hpp"

namespace archgrid {

/// Answers the routes that allow reuse, on threads of its own. Those who ask for one view share one rendering of it,
/// and that is kept until what it shows may have changed. Nobody gets an answer older than their request, except for
/// the ages in a page, which may be 20 s behind.
class ViewCache {
 public:
  using Delivery = std::function<void(Response)>;

  static constexpr int thread_count = 2;

  explicit ViewCache(Context& context);

  /// For a request that has been admitted. Never throws. Calls `deliver` once, here or later on another thread, with a
  /// response that has its path prefix.
  void answer(const Route& route, const Request& request, Delivery deliver);

  /// Nothing is delivered afterwards.
  void stop() { threads_.clear(); }

 private:
  /// Equal ones, of one route and project, mean that a view cannot have changed. Empty if that cannot be told.
  using Stamp = std::optional<std::string>;

  struct Waiter {
    FinishedView::Wishes wishes;
    Stamp stamp;
    Delivery deliver;
  };

  struct View {
    const Route* route = nullptr;
    Request request;
    std::shared_ptr<const FinishedView> kept;
    Stamp stamp;  // of what is kept
    std::vector<Waiter> waiters;
    bool is_rendering = false;
    SteadyClock::time_point rests_until;
    SteadyClock::time_point last_asked;

    bool is_in_use() const { return is_rendering || !waiters.empty(); }
  };

  Stamp stamp_of(const Route& route, const Request& request) const;
  void enqueue(View& view);
  void work(const std::stop_token& stop);
  void render(View& view, std::unique_lock<std::mutex>& lock);
  void forget_outdated(const View& fresh);
  void make_room();

  Context& context_;
  std::mutex mutex_;
  std::condition_variable_any asked_;
  std::map<Strings, View> views_;  // by all that a handler is told, with the path first
  std::list<View*> queue_;         // those that have waiters and are not being rendered
  std::uint64_t queue_changes_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace archgrid

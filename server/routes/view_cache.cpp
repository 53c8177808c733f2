#include "server/routes/view_cache.hpp"

#include <utility>

#include "core/base/format.hpp"
#include "server/store/hosts.hpp"

namespace archgrid {
namespace {

constexpr std::size_t most_kept_bytes = 12 << 20;
constexpr std::size_t most_kept_views = 512;
constexpr Milliseconds longest_reuse = std::chrono::seconds(20);
constexpr Milliseconds longest_rest(400);

/// All that the handler is told. As its answer is for others too, it must not know who asks.
Request impersonal(const Request& request) {
  Request shared{.method = "GET",
                 .path = request.path,
                 .parameters = request.parameters,
                 .server_url = request.server_url,
                 .subject = request.subject,
                 .project_id = request.project_id};
  shared.parameters.erase("wait_ms");
  if (const auto& token = request.caller.token)
    shared.caller.token = Token{.role = token->role, .scope = token->scope, .is_invitation = token->is_invitation};
  return shared;
}

Strings key_of(const Request& shared) {
  const auto& token = shared.caller.token;
  Strings key{shared.path, shared.server_url, token ? encode(*token) : ""};
  for (const auto& [name, value] : shared.parameters) key.insert(key.end(), {name, value});
  return key;
}

FinishedView finished_view(Context& context, const Route& route, const Request& request) {
  try {
    auto response = dispatch(context, route, request);
    add_path_prefix(response, context.settings.path_prefix());
    return FinishedView(std::move(response));
  } catch (const std::exception& error) {
    return FinishedView(error_response(request, 500, error.what()));
  }
}

}  // namespace

ViewCache::ViewCache(Context& context) : context_(context) {
  while (threads_.size() < thread_count) threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

ViewCache::Stamp ViewCache::stamp_of(const Route& route, const Request& request) const {
  const auto period = unix_time_ms() / longest_reuse.count();
  try {
    if (route.reuse == Reuse::by_server)
      return formatted("{} {} {}", period, context_.database.version(), context_.scheduler.hosts.fingerprint());
    return context_.database.read([&](Connection& connection) {
      return formatted("{} {} {}", period, project_revision(connection, request.project_id),
                       hosts_revision(connection));
    });
  } catch (const std::exception&) {
    return std::nullopt;  // the handler will meet the fault too, and tell of it
  }
}

void ViewCache::answer(const Route& route, const Request& request, Delivery deliver) {
  Waiter waiter{FinishedView::Wishes(request), stamp_of(route, request), std::move(deliver)};
  auto shared = impersonal(request);
  auto key = key_of(shared);

  std::unique_lock lock(mutex_);
  auto& view = views_.try_emplace(std::move(key), View{&route, std::move(shared)}).first->second;
  view.last_asked = SteadyClock::now();
  if (const auto kept = view.kept; kept && view.stamp == waiter.stamp) {
    lock.unlock();
    waiter.deliver(kept->response_for(waiter.wishes));
    return;
  }
  if (!view.is_in_use()) enqueue(view);
  view.waiters.push_back(std::move(waiter));
}

void ViewCache::enqueue(View& view) {
  queue_.push_back(&view);
  ++queue_changes_;
  asked_.notify_all();
}

void ViewCache::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const auto now = SteadyClock::now();
    const auto due = std::ranges::find_if(queue_, [&](const View* view) { return view->rests_until <= now; });
    if (due != queue_.end()) {
      auto& view = **due;
      queue_.erase(due);
      render(view, lock);
    } else {
      auto until = now + longest_reuse;
      for (const View* view : queue_) until = std::min(until, view->rests_until);
      asked_.wait_until(lock, stop, until, [&, seen = queue_changes_] { return queue_changes_ != seen; });
    }
    make_room();
  }
}

void ViewCache::render(View& view, std::unique_lock<std::mutex>& lock) {
  view.is_rendering = true;
  view.kept.reset();
  auto served = std::exchange(view.waiters, {});
  lock.unlock();
  const auto started = SteadyClock::now();
  // Taken first, so that a change during the rendering outdates it.
  const auto stamp = stamp_of(*view.route, view.request);
  const auto finished = std::make_shared<const FinishedView>(finished_view(context_, *view.route, view.request));
  const auto ended = SteadyClock::now();
  lock.lock();

  // Those who have come meanwhile may know of a later change, and then wait for the next rendering.
  for (auto& waiter : std::exchange(view.waiters, {}))
    (stamp && waiter.stamp == stamp ? served : view.waiters).push_back(std::move(waiter));
  // A crowd must not keep a thread busy with one view, but a single client never waits.
  if (served.size() + view.waiters.size() > 1)
    view.rests_until = ended + std::min<SteadyClock::duration>(4 * (ended - started), longest_rest);
  if (stamp && finished->is_success()) {
    view.kept = finished;
    view.stamp = stamp;
    forget_outdated(view);
  }
  view.is_rendering = false;
  if (!view.waiters.empty()) enqueue(view);

  lock.unlock();
  for (const auto& waiter : served) waiter.deliver(finished->response_for(waiter.wishes));
  lock.lock();
}

/// A long poll asks for each revision of a run under another query.
void ViewCache::forget_outdated(const View& fresh) {
  const auto& path = fresh.request.path;
  for (auto entry = views_.lower_bound({path}); entry != views_.end() && entry->first.front() == path; ++entry) {
    if (entry->second.stamp != fresh.stamp) entry->second.kept.reset();
  }
}

void ViewCache::make_room() {
  const auto now = SteadyClock::now();
  std::vector<std::pair<SteadyClock::time_point, decltype(views_)::iterator>> unused;
  std::size_t bytes = 0;
  for (auto entry = views_.begin(); entry != views_.end(); ++entry) {
    const auto& view = entry->second;
    if (view.is_in_use()) continue;
    unused.emplace_back(view.last_asked, entry);
    if (view.kept) bytes += view.kept->bytes();
  }
  std::ranges::sort(unused, {}, [](const auto& each) { return each.first; });
  for (const auto& [last_asked, entry] : unused) {
    if (bytes <= most_kept_bytes && views_.size() <= most_kept_views && now - last_asked < longest_reuse) break;
    if (const auto& kept = entry->second.kept) bytes -= kept->bytes();
    views_.erase(entry);
  }
}

}  // namespace archgrid

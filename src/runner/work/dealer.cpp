#include "runner/work/dealer.hpp"

#include <algorithm>
#include <set>

#include "base/bytes.hpp"
#include "base/ticker.hpp"

namespace lissom::runner {
namespace {

constexpr double contact_seconds = 0.25;
constexpr double server_nap_seconds = 1e-3;
constexpr double client_nap_seconds = 1e-4;
/// Larger chunks would save no time, and a costly run of cases would hold one rank up.
constexpr Index largest_chunk = 256;

struct Request {
  bool wants_cases = false;
  bool idle = false;
  bool stop = false;
  Tally tally;

  static void fields(auto& self, auto& visit) {
    visit(self.wants_cases, self.idle, self.stop, self.tally);
  }
};

struct Reply {
  std::vector<Index> cases;
  bool all_idle = false;
  bool stop = false;

  static void fields(auto& self, auto& visit) { visit(self.cases, self.all_idle, self.stop); }
};

}  // namespace

Dealer::Dealer(const Session& session, const std::vector<Index>& cases, Index least_chunk)
    : session_(session),
      talks_(ranks_can_talk(session.world)),
      least_chunk_(least_chunk),
      cases_(cases.begin(), cases.end()),
      tallies_(session.world.size()) {
  if (talks_ && !is_client()) {
    server_ = std::jthread([this](const std::stop_token& give_up) { serve(give_up); });
  }
}

std::vector<Index> Dealer::pop(Index count) {
  const auto end = cases_.begin() + std::min(count, std::ssize(cases_));
  std::vector<Index> taken(cases_.begin(), end);
  cases_.erase(cases_.begin(), end);
  return taken;
}

std::vector<Index> Dealer::take(Index count) {
  const std::scoped_lock lock(mutex_);
  if (is_client() && std::ssize(cases_) < count && !all_dealt_) ask(true, false);
  return session_.stop.requested() ? std::vector<Index>() : pop(count);
}

bool Dealer::is_contact_due() {
  if (!is_client()) return false;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock && since_contact_.seconds() >= contact_seconds;
}

void Dealer::keep_in_touch() {
  const std::scoped_lock lock(mutex_);
  ask(false, false);
}

bool Dealer::ask(bool wants_cases, bool idle) {
  session_.world.send(0,
                      encode(Request{wants_cases, idle, session_.stop.requested(), tally_.read()}));
  std::optional<Message> message = session_.world.try_receive();
  for (; !message; message = session_.world.try_receive()) sleep_seconds(client_nap_seconds);
  since_contact_.restart();

  const auto reply = decode<Reply>(message->bytes);
  if (reply.stop) session_.stop.request();
  if (wants_cases && reply.cases.empty()) all_dealt_ = true;
  cases_.insert(cases_.end(), reply.cases.begin(), reply.cases.end());
  return reply.all_idle;
}

void Dealer::serve(const std::stop_token& give_up) {
  Communicator& world = session_.world;
  std::set<int> idle;
  for (int dismissed = 0; dismissed < world.size() - 1 && !give_up.stop_requested();) {
    const std::optional<Message> message = world.try_receive();
    if (!message) {
      sleep_seconds(server_nap_seconds);
      continue;
    }
    const auto request = decode<Request>(message->bytes);
    if (request.stop) session_.stop.request();
    if (request.idle) idle.insert(message->sender);
    Reply reply{.cases = {},
                .all_idle = first_rank_idle_ && std::ssize(idle) == world.size() - 1,
                .stop = session_.stop.requested()};
    {
      const std::scoped_lock lock(mutex_);
      tallies_[message->sender] = request.tally;
      // Chunks shrink with what is left, so that the ranks end together whatever the cases cost.
      const Index chunk = std::min(std::ssize(cases_) / (8 * Index{world.size()}), largest_chunk);
      if (request.wants_cases && !reply.stop) reply.cases = pop(std::max(chunk, least_chunk_));
    }
    world.send(message->sender, encode(reply));
    if (reply.all_idle) ++dismissed;
  }
}

void Dealer::finish() {
  first_rank_idle_ = true;
  if (server_.joinable()) server_.join();
  if (!is_client()) return;
  const std::scoped_lock lock(mutex_);
  for (const Stopwatch waited; !ask(false, true);) {
    sleep_seconds(std::min(waited.seconds() / 20, contact_seconds));
  }
}

Tally Dealer::total() {
  const std::scoped_lock lock(mutex_);
  Tally sum = tally_.read();
  for (const Tally& other : tallies_) {
    sum.computed += other.computed;
    sum.restored += other.restored;
  }
  return sum;
}

}  // namespace lissom::runner

#include "support/thread_ranks.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

namespace lissom {
namespace {

/// What all the ranks of one run share.
struct World {
  std::mutex mutex;
  std::condition_variable changed;
  std::exception_ptr first_error;
};

/// What the ranks of one communicator share.
struct Group {
  explicit Group(int size) : offers(size), inboxes(size) {}

  std::vector<const void*> offers;
  std::vector<std::deque<Message>> inboxes;
  Index arrivals = 0;
};

class ThreadRank final : public Communicator {
 public:
  ThreadRank(World& world, std::shared_ptr<Group> group, int rank)
      : world_(world), group_(std::move(group)), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(group_->offers.size()); }

  void all_gather(std::byte* data, Index item_bytes, std::span<const Index> offsets) override {
    const std::vector share(data + offsets[rank_] * item_bytes,
                            data + offsets[rank_ + 1] * item_bytes);
    const auto shares = swap_values(share);
    for (int r = 0; r < size(); ++r) std::ranges::copy(shares[r], data + offsets[r] * item_bytes);
  }

  void exchange(const std::byte* out, std::span<const Index> sent, std::byte* in,
                std::span<const Index> received, Index item_bytes) override {
    const auto offers = swap_values(std::pair(out, sent));
    for (int r = 0; r < size(); ++r) {
      const auto& [items, offsets] = offers[r];
      const Index count = offsets[rank_ + 1] - offsets[rank_];
      if (count != received[r + 1] - received[r])
        throw std::logic_error("ranks disagree on counts");
      std::copy_n(items + offsets[rank_] * item_bytes, count * item_bytes,
                  in + received[r] * item_bytes);
    }
    bitwise_or(0);  // The offers must outlive every copy.
  }

  unsigned bitwise_or(unsigned flags) override {
    for (const unsigned others : swap_values(flags)) flags |= others;
    return flags;
  }

  std::unique_ptr<Communicator> split(int group) override {
    const std::vector<int> named = swap_values(group);
    const auto new_size = static_cast<int>(std::ranges::count(named, group));
    const auto new_rank = static_cast<int>(std::count(named.begin(), named.begin() + rank_, group));
    const auto leader = std::ranges::find(named, group) - named.begin();
    const auto made = swap_values(std::make_shared<Group>(new_size));
    return std::make_unique<ThreadRank>(world_, made[leader], new_rank);
  }

  void send(int receiver, const std::string& bytes) override {
    const std::scoped_lock lock(world_.mutex);
    group_->inboxes.at(receiver).push_back({.sender = rank_, .bytes = bytes});
  }

  std::optional<Message> try_receive() override {
    const std::scoped_lock lock(world_.mutex);
    std::deque<Message>& inbox = group_->inboxes[rank_];
    if (inbox.empty()) return std::nullopt;
    Message message = std::move(inbox.front());
    inbox.pop_front();
    return message;
  }

  bool allows_threads() const override { return true; }

 private:
  /// Every rank's value, by rank.
  template <class T>
  std::vector<T> swap_values(const T& mine) {
    std::unique_lock lock(world_.mutex);
    group_->offers[rank_] = &mine;
    meet(lock);
    std::vector<T> all;
    all.reserve(size());
    for (const void* offer : group_->offers) all.push_back(*static_cast<const T*>(offer));
    meet(lock);
    return all;
  }

  void meet(std::unique_lock<std::mutex>& lock) {
    const Index all_here = (group_->arrivals++ / size() + 1) * size();
    world_.changed.notify_all();
    world_.changed.wait(lock, [&] { return group_->arrivals >= all_here || world_.first_error; });
    if (world_.first_error) throw std::runtime_error("another rank failed");
  }

  World& world_;
  std::shared_ptr<Group> group_;
  int rank_;
};

}  // namespace

void run_on_thread_ranks(int count, const std::function<void(Communicator&)>& body) {
  World world;
  const auto group = std::make_shared<Group>(count);
  const auto run = [&](int rank) {
    try {
      ThreadRank ranks(world, group, rank);
      body(ranks);
    } catch (...) {
      const std::scoped_lock lock(world.mutex);
      if (!world.first_error) world.first_error = std::current_exception();
      world.changed.notify_all();
    }
  };

  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int rank = 0; rank < count; ++rank) threads.emplace_back(run, rank);
  for (std::thread& thread : threads) thread.join();
  if (world.first_error) std::rethrow_exception(world.first_error);
}

}  // namespace lissom

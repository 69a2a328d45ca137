#include "optimize/spread.hpp"

#include <algorithm>

#include "comm/communicator.hpp"

namespace lissom::optimize {
namespace {

class Spread final : public Environments {
 public:
  Spread(Communicator& ranks, Environments& own) : ranks_(ranks), own_(own) {}

  const Problem& problem() const override { return own_.problem(); }

  void reset(std::span<const Start> starts) override {
    shares_ = even_shares(std::ssize(starts), ranks_.size());
    first_ = static_cast<int>(shares_[ranks_.rank()]);
    count_ = static_cast<int>(shares_[ranks_.rank() + 1]) - first_;
    statuses_.resize(starts.size());
    if (count_ > 0) own_.reset(mine(starts));
    gather_statuses();
  }

  void step(std::span<const double> actions, std::span<double> rewards) override {
    if (count_ > 0) own_.step(mine(actions), mine(rewards));
    gather_rows(rewards);
    gather_statuses();
  }

  void observe(std::span<double> observations) override {
    if (count_ > 0) own_.observe(mine(observations));
    gather_rows(observations);
  }

  Status status(int environment) override { return statuses_[environment]; }

  bool has_succeeded(int environment) override {
    return ranks_.bitwise_or(owns(environment) && own_.has_succeeded(environment - first_)) != 0;
  }

  std::string save(int environment) override {
    std::string bytes;
    for (const std::string& part :
         gather(ranks_, owns(environment) ? own_.save(environment - first_) : "")) {
      bytes += part;
    }
    return bytes;
  }

  void restore(int environment, const std::string& bytes) override {
    if (owns(environment)) own_.restore(environment - first_, bytes);
    gather_statuses();
  }

  void record(int expected_steps) override {
    if (count_ > 0) own_.record(expected_steps);
  }

  void retreat(std::span<const double> by_rewards, std::span<const double> by_observations,
               std::span<double> by_actions) override {
    if (count_ > 0) own_.retreat(mine(by_rewards), mine(by_observations), mine(by_actions));
    gather_rows(by_actions);
  }

  void finish() override {
    if (count_ > 0) own_.finish();
  }

 private:
  bool owns(int environment) const {
    return environment >= first_ && environment < first_ + count_;
  }

  template <class T>
  std::span<T> mine(std::span<T> rows) const {
    const std::size_t columns = rows.size() / statuses_.size();
    return rows.subspan(first_ * columns, count_ * columns);
  }

  template <class T>
  void gather_rows(std::span<T> rows) {
    ranks_.all_gather(reinterpret_cast<std::byte*>(rows.data()),
                      static_cast<Index>(rows.size_bytes() / statuses_.size()), shares_);
  }

  void gather_statuses() {
    for (int e = 0; e < count_; ++e) statuses_[first_ + e] = own_.status(e);
    gather_rows(std::span(statuses_));
  }

  Communicator& ranks_;
  Environments& own_;
  std::vector<Index> shares_;
  int first_ = 0;
  int count_ = 0;
  std::vector<Status> statuses_;
};

}  // namespace

std::unique_ptr<Environments> spread_over(Communicator& ranks, Environments& own) {
  return std::make_unique<Spread>(ranks, own);
}

}  // namespace lissom::optimize

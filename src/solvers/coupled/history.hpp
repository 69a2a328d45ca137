#pragma once

#include <cmath>
#include <deque>

#include "solvers/coupled/launcher.hpp"

namespace lissom::coupled {

/// A record of steps. It keeps their controls, and the state at the start of each segment. Going
/// back, it replays one segment at a time onto the tapes.
template <class T, class Space>
class History {
 public:
  using Rows = Buffer<T, Space>;
  using Way = typename Packs<T, Space>::Way;

  History(Packs<T, Space>& packs, Launcher<T, Space>& launcher, Index expected_steps)
      : packs_(packs), launcher_(launcher), expected_steps_(expected_steps) {
    packs.set_adjoints(true);
    add_checkpoint();
  }

  void advance(Rows controls, Index intervals, int stride) {
    expect(!is_going_back_, "a record cannot grow once it has been gone back through");
    calls_.push_back({std::move(controls), stride, now_, now_ + intervals * stride});
    while (now_ < calls_.back().end) {
      // The first step shows how much tape each takes.
      const bool is_probe = segment_ == 0;
      const Index end =
          std::min(calls_.back().end, is_probe ? 1 : checkpoints_.back().step + segment_);
      packs_.exchange_state(before_, Way::out);
      launcher_.forward(std::vector{stretch_of(calls_.back(), now_, end)}, before_, is_probe);
      if (is_probe) choose_segment();
      now_ = end;
      if (now_ == checkpoints_.back().step + segment_) add_checkpoint();
    }
  }

  /// The adjoints of the last call's controls.
  std::vector<T> retreat() {
    expect(!calls_.empty(), "only recorded steps can be gone back through");
    if (!std::exchange(is_going_back_, true)) taped_from_ = now_;
    const Call& call = calls_.back();
    Rows adjoints(call.controls.size());
    while (now_ > call.first) {
      if (now_ == taped_from_) replay();
      const Index first = std::max(call.first, taped_from_);
      Stretch<T, Space> stretch = stretch_of(call, first, now_);
      stretch.control_adjoints = &adjoints;
      launcher_.reverse(stretch);
      now_ = first;
    }
    calls_.pop_back();
    return adjoints.download();
  }

  /// The adjoints of the materials.
  std::vector<T> finish() {
    expect(calls_.empty(), "a record ends when all of it has been gone back through");
    Rows& start = checkpoints_.front().state;
    const std::vector<Stretch<T, Space>> preparation(1);
    launcher_.forward(preparation, start, true);
    launcher_.reverse(preparation.front());
    std::vector<T> adjoints = packs_.material_adjoints();
    packs_.exchange_state(start, Way::in);
    return adjoints;
  }

 private:
  struct Call {
    Rows controls;
    int stride;
    Index first;
    Index end;
  };
  struct Checkpoint {
    Index step;
    Rows state;
  };

  Stretch<T, Space> stretch_of(const Call& call, Index first, Index end) const {
    return {&call.controls, nullptr, call.stride, first - call.first,
            std::vector<Index>(packs_.count(), end - call.first)};
  }

  void add_checkpoint() {
    checkpoints_.push_back({now_, {}});
    packs_.exchange_state(checkpoints_.back().state, Way::out);
  }

  /// The checkpoints and the tape then take the same memory, which makes their sum least.
  void choose_segment() {
    const auto state = static_cast<double>(before_.size()) / static_cast<double>(packs_.count());
    const auto taped = static_cast<double>(std::max<Index>(launcher_.taped(), 1));
    segment_ = std::max<Index>(std::llround(std::sqrt(expected_steps_ * state / taped)), 1);
  }

  void replay() {
    while (checkpoints_.back().step >= now_) checkpoints_.pop_back();
    Checkpoint& start = checkpoints_.back();
    std::vector<Stretch<T, Space>> stretches;
    for (auto call = std::ranges::upper_bound(calls_, start.step, {}, &Call::end);
         call != calls_.end(); ++call) {
      stretches.push_back(
          stretch_of(*call, std::max(call->first, start.step), std::min(call->end, now_)));
    }
    packs_.exchange_state(start.state, Way::in);
    launcher_.forward(stretches, start.state, true);
    taped_from_ = start.step;
  }

  Packs<T, Space>& packs_;
  Launcher<T, Space>& launcher_;
  Index expected_steps_;
  /// Steps between checkpoints.
  Index segment_ = 0;
  /// Steps since the record began, and the first of them that is on the tapes.
  Index now_ = 0;
  Index taped_from_ = 0;
  bool is_going_back_ = false;
  std::deque<Call> calls_;
  std::vector<Checkpoint> checkpoints_;
  Rows before_;
};

}  // namespace lissom::coupled

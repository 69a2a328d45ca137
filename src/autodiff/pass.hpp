#pragma once

// A program is written once, as a function of a pass. A forward pass runs it. A reverse pass runs
// it from last to first, and undoes each operation while it carries the adjoints back.
//
// So a function of a pass makes exactly one call that does work, and joins several with in_order()
// or repeat(). It may branch on the layout, and on integers that keep() restores.
//
// The team is one CPU thread, several, or a block on a card, all of whose threads run the program.
// Its each(count, f), in_turn(count, f) and alone(f) all end with a wait() for the whole team.

#include <cstddef>
#include <cstdint>

#include "autodiff/operation.hpp"
#include "autodiff/plan.hpp"

namespace lissom::autodiff {

// Schedules say which items an operation is run for, and in what order. In reverse, reading a
// record means adding to its adjoint, so only constant records may be shared within a wave. The
// order is the same for every team, and so are the bits.

/// Items 0 to count - 1, of which no two touch the same record.
struct Apart {
  int count;
};

/// Items 0 to count - 1, one after another.
struct InTurn {
  int count;
};

/// Items 0 to count - 1, which write only what no other touches, but read records in common. They
/// run all at once, and in reverse by another schedule of the same items.
template <class Schedule>
struct Reading {
  int count;
  Schedule in_reverse;
};

/// How much of the tapes is in use, or would be if they were long enough.
struct Status {
  std::int64_t numbers = 0;
  std::int64_t integers = 0;
  int out_of_room = 0;
};

template <class T>
struct Memory {
  /// A reverse pass has as many adjoints right after them.
  T* numbers = nullptr;
  int size = 0;
  int* integers = nullptr;
  /// Constants that are too many to copy for each pack.
  const float* samples = nullptr;
  /// A forward pass writes the tapes only if it is taping, and as far as they go.
  bool taping = false;
  T* tape = nullptr;
  std::int64_t tape_size = 0;
  int* integer_tape = nullptr;
  std::int64_t integer_tape_size = 0;
  Status* status = nullptr;
};

template <class Number, class Team, bool Backwards>
class Pass {
 public:
  using T = Number;
  static constexpr bool backwards = Backwards;

  /// The memory must outlive it.
  HOST_DEVICE Pass(const Memory<T>& memory, const Team& team)
      : memory_(memory),
        team_(team),
        numbers_used_(memory.status->numbers),
        integers_used_(memory.status->integers) {}

  /// Leaves the tapes' positions for the next pass.
  HOST_DEVICE void finish() {
    team_.wait();
    team_.alone([&] {
      memory_.status->numbers = numbers_used_;
      memory_.status->integers = integers_used_;
    });
  }

  template <template <class> class Record>
  HOST_DEVICE Record<T>& at(const Array<Record>& array, int i) const {
    return reinterpret_cast<Record<T>*>(memory_.numbers + array.first)[i];
  }
  template <class Row>
  HOST_DEVICE Row& at(const Table<Row>& table, int i) const {
    return reinterpret_cast<Row*>(memory_.integers + table.first)[i];
  }
  /// Only in a reverse pass.
  template <class Record>
  HOST_DEVICE Record& adjoint(Record& record) const {
    return *reinterpret_cast<Record*>(reinterpret_cast<T*>(&record) + memory_.size);
  }
  HOST_DEVICE const float* samples() const { return memory_.samples; }
  HOST_DEVICE bool is_taping() const { return memory_.taping; }
  HOST_DEVICE const Team& team() const { return team_; }

  /// Has the steps since the last launch taken again with twice the room. Until it returns, the
  /// program must still stay within its lists.
  HOST_DEVICE void run_out_of_room() const { memory_.status->out_of_room = 1; }
  HOST_DEVICE bool is_out_of_room() const { return memory_.status->out_of_room != 0; }

  template <class First, class... Rest>
  HOST_DEVICE void in_order(const First& first, const Rest&... rest) {
    if constexpr (!backwards) first();
    if constexpr (sizeof...(rest) > 0) in_order(rest...);
    if constexpr (backwards) first();
  }

  template <class Part>
  HOST_DEVICE void repeat(int count, const Part& part) {
    for (int k = 0; k < count; ++k) part(backwards ? count - 1 - k : k);
  }

  /// For each item of the schedule, bind(item, apply) calls apply(records...) at most once.
  template <class Operation, class Schedule, class Bind>
  HOST_DEVICE void run(Operation /*operation*/, const Schedule& schedule, const Bind& bind) {
    using Generated = Reverse<Operation>;
    const int count = count_of(schedule);
    if (count == 0) return;
    T* const tape = take_tape(std::int64_t{count} * Generated::saved);
    const std::ptrdiff_t shift = memory_.size;
    visit(schedule, [=](int item, int slot) {
      const std::ptrdiff_t place = std::ptrdiff_t{slot} * Generated::saved;
      bind(item, [=](auto&&... records) {
        if constexpr (backwards) {
          Generated::undo(tape + place, shift, numbers_of(records)...);
        } else {
          if (tape != nullptr) Generated::save(tape + place, numbers_of(records)...);
          Operation::apply(records...);
        }
      });
    });
  }

  /// Work without derivatives, such as a search, which a reverse pass skips. What it overwrites
  /// and the reverse pass needs must go through keep() first.
  template <class Task>
  HOST_DEVICE void forward_each(int count, const Task& task) {
    if constexpr (!backwards) {
      team_.wait();
      team_.each(count, task);
    }
  }
  template <class Task>
  HOST_DEVICE void forward_alone(const Task& task) {
    if constexpr (!backwards) {
      team_.wait();
      team_.alone(task);
    }
  }

  /// Has the reverse pass put the first `count` rows back as they are now. That pass ignores the
  /// count that it is given.
  template <class Row>
  HOST_DEVICE void keep(const Table<Row>& table, int count) {
    keep(memory_.integers + table.first, count * table.stride, memory_.integer_tape,
         memory_.integer_tape_size, integers_used_);
  }
  template <template <class> class Record>
  HOST_DEVICE void keep(const Array<Record>& array, int count) {
    keep(memory_.numbers + array.first, count * array.stride, memory_.tape, memory_.tape_size,
         numbers_used_);
  }

  /// The next `count` numbers of the tape, or in reverse the last ones, for code with a reverse of
  /// its own. Null in a forward pass that has nothing to write them to.
  HOST_DEVICE T* take_tape(std::int64_t count) {
    return take(count, memory_.tape, memory_.tape_size, numbers_used_);
  }

 private:
  template <class Record>
  HOST_DEVICE static T* numbers_of(const Record& record) {
    return const_cast<T*>(reinterpret_cast<const T*>(&record));
  }

  template <class Item>
  HOST_DEVICE Item* take(std::int64_t count, Item* tape, std::int64_t size,
                         std::int64_t& used) const {
    if constexpr (backwards) return tape + (used -= count);
    if (!memory_.taping) return nullptr;
    used += count;
    return used <= size ? tape + (used - count) : nullptr;
  }

  template <class Item>
  HOST_DEVICE void keep(Item* items, int count, Item* tape, std::int64_t size, std::int64_t& used) {
    const auto take_note = [&] {
      return take(1, memory_.integer_tape, memory_.integer_tape_size, integers_used_);
    };
    if constexpr (backwards) {
      count = *take_note();
      const Item* const kept = take(count, tape, size, used);
      team_.wait();
      team_.each(count, [=](int k) { items[k] = kept[k]; });
    } else {
      Item* const kept = take(count, tape, size, used);
      int* const note = take_note();
      if (kept == nullptr || note == nullptr) return;
      team_.each(count, [=](int k) { kept[k] = items[k]; });
      team_.alone([=] { *note = count; });
    }
  }

  template <class Schedule>
  HOST_DEVICE int count_of(const Schedule& schedule) const {
    return schedule.count;
  }
  HOST_DEVICE int count_of(const Waves& waves) const {
    const int count = at(waves.starts, 0);
    return count == 0 ? 0 : at(waves.starts, 1 + count);
  }

  // These call task(item, its slot on the tape).

  template <class Task>
  HOST_DEVICE void visit(const Apart& apart, const Task& task) {
    team_.each(apart.count, [=](int item) { task(item, item); });
  }

  template <class Task>
  HOST_DEVICE void visit(const InTurn& in_turn, const Task& task) {
    const int last = in_turn.count - 1;
    team_.in_turn(in_turn.count, [=](int k) {
      const int item = backwards ? last - k : k;
      task(item, item);
    });
  }

  /// One thread takes all waves as one loop.
  template <class Task>
  HOST_DEVICE void visit(const Waves& waves, const Task& task) {
    const int* const items =
        &at(team_.is_one() && waves.nearby.count > 0 ? waves.nearby : waves.items, 0);
    const int count = at(waves.starts, 0);
    const int together = team_.is_one() ? count : 1;
    repeat(team_.is_one() ? 1 : count, [&](int wave) {
      const int first = at(waves.starts, 1 + wave);
      const int end = at(waves.starts, 1 + wave + together);
      team_.each(end - first, [=](int k) {
        const int slot = backwards ? end - 1 - k : first + k;
        task(items[slot], slot);
      });
    });
  }

  template <class Schedule, class Task>
  HOST_DEVICE void visit(const Reading<Schedule>& reading, const Task& task) {
    if constexpr (backwards) {
      visit(reading.in_reverse, [=](int item, int /*slot*/) { task(item, item); });
    } else {
      visit(Apart{reading.count}, task);
    }
  }

  const Memory<T>& memory_;
  Team team_;
  std::int64_t numbers_used_;
  std::int64_t integers_used_;
};

}  // namespace lissom::autodiff

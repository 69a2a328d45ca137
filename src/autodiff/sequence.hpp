#pragma once

// Gauss-Seidel over a list that changes from step to step. One thread takes the items in the list's
// order. A larger team takes each in the first wave after all earlier items that share a record
// with it, which gives the same bits.

#include "autodiff/plan.hpp"

namespace lissom::autodiff {

struct Sequence {
  /// The schedule to run operations by.
  Waves waves;
  /// By item, its wave; and by record, how many waves must come before its next item.
  Table<> levels;
  Table<> latest;
};

/// For at most `capacity` items, which touch records numbered from 0 to `records` - 1.
inline Sequence lay_out_sequence(Plan& plan, long capacity, long records) {
  return {
      {plan.table(capacity), plan.table(capacity + 2)}, plan.table(capacity), plan.table(records)};
}

/// How many items were last scheduled.
template <class Pass>
HOST_DEVICE int length_of(const Pass& pass, const Sequence& sequence) {
  const int waves = pass.at(sequence.waves.starts, 0);
  return waves == 0 ? 0 : pass.at(sequence.waves.starts, 1 + waves);
}

/// A counting sort of the items by their waves. Returns how many waves there are.
template <class Pass, class Touch>
HOST_DEVICE int sort_into_waves(const Pass& pass, const Sequence& sequence, int count,
                                const Touch& touch) {
  int* const levels = &pass.at(sequence.levels, 0);
  int* const latest = &pass.at(sequence.latest, 0);
  // Each of these holds first the size of a wave, then its start, and at last its end.
  int* const ends = &pass.at(sequence.waves.starts, 2);
  int waves = 0;
  for (int item = 0; item < count; ++item) {
    int level = 0;
    touch(item, [&](int record) { level = latest[record] > level ? latest[record] : level; });
    touch(item, [&](int record) { latest[record] = level + 1; });
    if (level == waves) ends[waves++] = 0;
    ++ends[level];
    levels[item] = level;
  }
  for (int wave = 0, start = 0; wave < waves; ++wave) {
    start += ends[wave];
    ends[wave] = start - ends[wave];
  }
  for (int item = 0; item < count; ++item) {
    pass.at(sequence.waves.items, ends[levels[item]]++) = item;
    touch(item, [&](int record) { latest[record] = 0; });
  }
  return waves;
}

/// One thread calls list(), which may write the list and returns its length. touch(item, visit)
/// calls visit(record) for each record of that item which is not constant. A reverse pass gets the
/// earlier schedule back; the rows of the list need a keep() of length_of() rows before this.
template <class Pass, class List, class Touch>
HOST_DEVICE void schedule(Pass& pass, const Sequence& sequence, const List& list,
                          const Touch& touch) {
  const Waves& waves = sequence.waves;
  pass.in_order([&] { pass.keep(waves.items, length_of(pass, sequence)); },
                [&] { pass.keep(waves.starts, 2 + pass.at(waves.starts, 0)); },
                [&] {
                  pass.forward_alone([&] {
                    const int count = list();
                    if (count == 0) {
                      pass.at(waves.starts, 0) = 0;
                    } else if (pass.team().is_one()) {
                      for (int item = 0; item < count; ++item) pass.at(waves.items, item) = item;
                      pass.at(waves.starts, 0) = 1;
                      pass.at(waves.starts, 2) = count;
                    } else {
                      pass.at(waves.starts, 0) = sort_into_waves(pass, sequence, count, touch);
                    }
                  });
                });
}

}  // namespace lissom::autodiff

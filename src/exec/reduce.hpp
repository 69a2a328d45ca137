#pragma once

// A reduction whose order depends on the count alone, so its bits are the same for any threads and
// in both spaces. A term is a functor like this:
//
//   struct Mass {
//     using Value = double;
//     Span<const double, Space> masses;
//     HOST_DEVICE Value operator()(Index i) const { return masses[i]; }
//     HOST_DEVICE static Value combine(const Value& a, const Value& b) { return a + b; }
//   };
//
// For the device, instantiate launch_for_each(Index, const ReduceGroups<Mass, Device>&).

#include "base/index.hpp"
#include "exec/algorithms.hpp"
#include "exec/loops.hpp"

namespace lissom {

inline constexpr Index reduction_group = 32;

/// Combines groups of terms, or of the `earlier` results if there are any.
template <class Term, class Space>
struct ReduceGroups {
  using Value = typename Term::Value;

  Term term;
  Index count = 0;
  Span<const Value, Space> earlier;
  Span<Value, Space> results;

  HOST_DEVICE Value item(Index i) const { return earlier.size() > 0 ? earlier[i] : term(i); }

  HOST_DEVICE void operator()(Index group) const {
    const Index first = group * reduction_group;
    Value result = item(first);
    for (Index i = first + 1; i < first + reduction_group && i < count; ++i) {
      result = Term::combine(result, item(i));
    }
    results[group] = result;
  }
};

/// All `count` terms combined, or Value{} if there are none. Only the result reaches the host.
template <class Space, class Term>
typename Term::Value reduce(Space space, Index count, const Term& term, Scratch<Space>& scratch) {
  using Value = typename Term::Value;
  if (count == 0) return Value{};
  // The levels shrink geometrically, and each may round up once.
  const Index room = count / (reduction_group - 1) + 16;
  Span<Value, Space> free(
      reinterpret_cast<Value*>(scratch.renew(room * Index{sizeof(Value)}).data()), room);
  Span<const Value, Space> earlier;
  do {
    const Index groups = (count + reduction_group - 1) / reduction_group;
    const Span<Value, Space> results = free.subspan(0, groups);
    for_each(space, groups, ReduceGroups<Term, Space>{term, count, earlier, results});
    free = free.subspan(groups, room);
    earlier = results;
    count = groups;
  } while (count > 1);
  return download_item(earlier, 0);
}

}  // namespace lissom

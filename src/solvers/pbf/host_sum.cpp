// Sums over neighbours on the CPU, with a particle in each lane.

#include "exec/loops.hpp"
#include "solvers/pbf/host_lanes.hpp"
#include "solvers/pbf/law_list.hpp"
#include "solvers/pbf/neighbours.hpp"

namespace lissom::pbf {
namespace {

/// What a law does not read is never fetched, since all of this is inlined.
template <class Law, class Real>
[[gnu::flatten]] void sum_chunk(const Law law, const Operands<Real, Host> operands,
                                Span<const Slot, Host> owned,
                                const typename Neighbours<Real, Host>::Chunk& chunk) {
  using P = Pack<Real>;
  const auto sites = [&](const std::uint32_t* entries) {
    return Site<P>{gather(operands.places.data(), entries),
                   gather(operands.values.data(), entries)};
  };
  for (Index pack = 0; pack * P::width < owned.size(); ++pack) {
    const Span<const Slot, Host> slots = owned.subspan(pack * P::width, P::width);
    const Site<P>& mine = sites(entries_of<Real>(slots).data());
    typename Law::template Sums<P> sums;
    const std::uint32_t* const end = chunk.entries.data() + chunk.starts[pack + 1];
    for (const auto* next = chunk.entries.data() + chunk.starts[pack]; next != end;
         next += P::width) {
      law.add(sums, mine, sites(next));
    }
    scatter_quads(law.result(sums, mine), static_cast<int>(slots.size()), slots.data(),
                  operands.results.data());
  }
}

}  // namespace

template <class Real>
template <class Law>
void Neighbours<Real, Host>::sum(Host host, const Law& law,
                                 const Operands<Real, Host>& operands) const {
  for_each_task(host, std::ssize(chunks_), [&](Index c) {
    sum_chunk(law, operands, owned_.subspan(c * chunk_particles, chunk_particles), chunks_[c]);
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define LISSOM_INSTANTIATE(Law, Real)                                                            \
  template void Neighbours<Real, Host>::sum(Host, const Law<Real>&, const Operands<Real, Host>&) \
      const;
// NOLINTEND(bugprone-macro-parentheses)
LISSOM_PBF_LAWS(LISSOM_INSTANTIATE)

}  // namespace lissom::pbf

// Sums over neighbours on the CPU, with a particle in each lane.

#include <algorithm>
#include <array>

#include "exec/loops.hpp"
#include "math/pack_access.hpp"
#include "solvers/pbf/law_list.hpp"
#include "solvers/pbf/neighbours.hpp"

namespace lissom::pbf {
namespace {

template <class Real>
[[gnu::always_inline]] inline Quad<Pack<Real>> gather(const Quad<Real>* quads,
                                                      const std::uint32_t* entries) {
  return gather_quads<Real>([&](int lane) {
    return reinterpret_cast<const std::byte*>(quads) + std::size_t{8} * entries[lane];
  });
}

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
    std::array<std::uint32_t, P::width> own{};
    for (Index lane = 0; lane < P::width; ++lane) {
      own[lane] = slots[std::min(lane, slots.size() - 1)] * (sizeof(Quad<Real>) / 8);
    }
    const Site<P>& mine = sites(own.data());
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

#include "solvers/vortex/summer.hpp"

#include <vector>

#include "exec/phase.hpp"
#include "solvers/vortex/direct_sum.hpp"
#include "solvers/vortex/exchange.hpp"

namespace lissom::vortex {

template <class Real, class Space>
class Summer<Real, Space>::Parts {
 public:
  Space space;
  Summation summation;
  Kernel kernel;
  Communicator& ranks;
  Counters& counters;
  Exchange<Space> exchange{space, ranks, counters};
  double error = 0;
};

template <class Real, class Space>
Summer<Real, Space>::Summer(Space space, Summation summation, Kernel kernel, Communicator& ranks,
                            Counters& counters)
    : parts_(new Parts{space, summation, kernel, ranks, counters}) {}

template <class Real, class Space>
Summer<Real, Space>::~Summer() = default;

template <class Real, class Space>
void Summer<Real, Space>::sum(Sources sources, Span<const Joints, Space> joints, Real core,
                              Points targets, const Vec3<Real>& freestream,
                              Span<Vec3<Real>, Space> velocities) {
  Parts& p = *parts_;
  const std::vector<Index> offsets = even_shares(targets.size(), p.ranks.size());
  const Index first = offsets[p.ranks.rank()];
  const Index count = offsets[p.ranks.rank() + 1] - first;
  const DirectSum<Real, Space> share{
      sources, joints,  targets.subspan(first, count), velocities.subspan(first, count), freestream,
      core,    p.kernel};
  run_phase(p.space, p.counters, {.name = "vortex.sum", .unit = "pairs"}, count * sources.size(),
            [&] { evaluate(p.space, share); });
  p.exchange.gather(velocities, offsets);
}

template <class Real, class Space>
double Summer<Real, Space>::last_error() const {
  return parts_->error;
}

template class Summer<float, Host>;
template class Summer<double, Host>;
template class Summer<float, Device>;
template class Summer<double, Device>;

}  // namespace lissom::vortex

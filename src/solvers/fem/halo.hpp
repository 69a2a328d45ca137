#pragma once

// A rank computes every link of the nodes that it owns, so it needs no forces from others: only
// the state of those links' other nodes, after each step.

#include <algorithm>

#include "comm/items.hpp"
#include "exec/loops.hpp"
#include "solvers/fem/body.hpp"
#include "solvers/fem/halo_loops.hpp"

namespace lissom::fem {

template <class Real, class Space>
class Halo {
 public:
  /// Collective.
  Halo(Space space, const Part& part, std::span<const std::int32_t> owners, Communicator& ranks)
      : space_(space) {
    std::vector<std::int32_t> wanted;
    std::vector<Index> counts(ranks.size());
    for (const std::int32_t node : part.nodes) {
      if (owners[node] == ranks.rank()) continue;
      wanted.push_back(node);
      ++counts[owners[node]];
    }
    std::ranges::stable_sort(wanted, {}, [&](Index node) { return owners[node]; });
    const Traffic requests(ranks, counts);
    std::vector<std::int32_t> asked = requests.exchange(wanted);
    std::ranges::fill(counts, 0);
    const std::vector<int> askers =
        requests.exchange(std::vector<int>(wanted.size(), ranks.rank()));
    for (const int asker : askers) ++counts[asker];
    traffic_ = Traffic(ranks, counts);

    for (std::int32_t& node : wanted) node = part.place_of[node];
    for (std::int32_t& node : asked) node = part.place_of[node];
    received_ = buffer_of(space, wanted);
    sent_ = buffer_of(space, asked);
    out_.resize(asked.size());
    in_.resize(wanted.size());
  }

  /// Collective.
  void refresh(Body<Real, Space>& body) {
    const auto copy = [&](const Buffer<std::int32_t, Space>& nodes, bool outwards) {
      for_each(space_, nodes.size(),
               CopyHalo<Real, Space>{nodes.span(), body.offsets.span(), body.velocities.span(),
                                     packed_.span(), outwards});
    };
    packed_.renew(sent_.size());
    copy(sent_, true);
    packed_.download(out_, 0);
    traffic_.exchange(out_.data(), in_.data());
    packed_.renew(received_.size());
    packed_.upload(in_);
    copy(received_, false);
  }

 private:
  Space space_;
  Traffic traffic_;
  Buffer<std::int32_t, Space> sent_;
  Buffer<std::int32_t, Space> received_;
  Buffer<NodeState<Real>, Space> packed_;
  std::vector<NodeState<Real>> out_;
  std::vector<NodeState<Real>> in_;
};

}  // namespace lissom::fem

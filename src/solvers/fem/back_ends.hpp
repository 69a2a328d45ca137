#pragma once

// The simulations that make_simulation chooses from.

#include "exec/phase.hpp"
#include "solvers/fem/simulation.hpp"

namespace lissom::fem {

inline constexpr PhaseName explicit_phase{"fem.explicit", "element-steps"};

/// One explicit case on SIMD lanes and threads or on a card, which ranks may share.
template <class Real, class Space>
std::unique_ptr<Simulation> make_explicit(Space space, const Model& model, Communicator& ranks,
                                          Counters& counters);

/// Explicit cases, one in each SIMD lane.
template <class Real>
std::unique_ptr<Simulation> make_lanes(Host host, std::span<const Model* const> models,
                                       Counters& counters);

/// Explicit cases, one in each block of a card.
template <class Real>
std::unique_ptr<Simulation> make_blocks(std::span<const Model* const> models, Counters& counters);

/// One implicit or static case.
template <class Space>
std::unique_ptr<Simulation> make_newton(Space space, const Model& model, Counters& counters);

}  // namespace lissom::fem

#pragma once

#include "optimize/optimizer.hpp"

namespace lissom::optimize {

std::unique_ptr<Optimizer> make_cmaes(const Settings& settings, Environments& own,
                                      const Team& team);
std::unique_ptr<Optimizer> make_gd(const Settings& settings, Environments& own, const Team& team);
std::unique_ptr<Optimizer> make_ppo(const Settings& settings, Environments& own, const Team& team);
std::unique_ptr<Optimizer> make_sac(const Settings& settings, Environments& own, const Team& team);
/// Also SAPO.
std::unique_ptr<Optimizer> make_shac(const Settings& settings, Environments& own, const Team& team);

}  // namespace lissom::optimize

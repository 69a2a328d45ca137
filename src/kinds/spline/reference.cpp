#include "kinds/spline/reference.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "store/as_input.hpp"

namespace lissom::kinds::splines {

config::Key reference_key() {
  return config::file("reference",
                      "The trajectory.vtkhdf of a rod or a spline with frames at the same times. "
                      "Gives the metrics tip_error and energy_error.")
      .optional();
}

Reference read_reference(const config::Value& key, const Schedule& schedule) {
  namespace h5 = store::h5;
  const auto lock = store::lock_hdf5();
  const h5::Handle file = store::open_input(key.file());
  const auto read = [&](const std::string& path) {
    try {
      return h5::read<double>(h5::open(file, path));
    } catch (const MachineError&) {
      key.fail(fmt::format("{} has no {}; expected the trajectory of a rod or a spline in motion",
                           key.file().string(), path));
    }
  };
  const std::vector<double> times = read("time");
  const std::vector<double> rods = read("constants/vertices/rod");
  const std::vector<double> positions = read("fields/vertices/position");
  const std::array energies{read("series/kinetic_energy"), read("series/elastic_energy"),
                            read("series/potential_energy")};
  const Index tip = std::ranges::count(rods, 0.0) - 1;
  const auto is_whole = [&](const std::vector<double>& e) { return e.size() == times.size(); };
  if (tip < 0 || positions.size() != 3 * rods.size() * times.size() ||
      !std::ranges::all_of(energies, is_whole)) {
    key.fail(key.file().string() + " has arrays of unlike lengths");
  }

  Reference result;
  for (Index frame = 0; frame < schedule.frames(); ++frame) {
    const double time =
        static_cast<double>(std::min(frame * schedule.every, schedule.steps)) * schedule.dt;
    const double slack = 1e-6 * schedule.dt;
    const auto found = std::ranges::lower_bound(times, time - slack);
    if (found == times.end() || *found > time + slack) {
      key.fail(fmt::format("{} has no frame at {:g} s; expected one at each of this run's",
                           key.file().string(), time));
    }
    const Index row = found - times.begin();
    const double* const p = &positions[3 * (row * std::ssize(rods) + tip)];
    result.tips.push_back({p[0], p[1], p[2]});
    std::array<double, 3>& changes = result.energies.emplace_back();
    for (int k = 0; k < 3; ++k) changes[k] = energies[k][row] - energies[k][0];
    result.peak_energy = std::max(result.peak_energy, changes[0] + changes[1] + changes[2]);
  }
  // Where nothing does work, the largest change of one energy stands for the sum.
  double exchanged = 0;
  for (const auto& changes : result.energies) {
    for (const double change : changes) exchanged = std::max(exchanged, std::abs(change));
  }
  if (result.peak_energy < 0.01 * exchanged) result.peak_energy = exchanged;
  return result;
}

}  // namespace lissom::kinds::splines

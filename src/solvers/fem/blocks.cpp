// A batch of explicit cases on a card, one in each block.

#include "solvers/fem/back_ends.hpp"
#include "solvers/fem/body.hpp"

namespace lissom::fem {
namespace {

template <class Real>
class Blocks final : public Simulation {
 public:
  Blocks(std::span<const Model* const> models, Counters& counters)
      : counters_(counters),
        part_(part_of(*models.front())),
        topology_(Device{}, *models.front(), part_),
        failures_(models.size()) {
    for (const Model* model : models) bodies_.emplace_back(Device{}, *model, part_, topology_);
  }

  void advance(std::span<const Steps> lanes) override {
    struct Active {
      Index lane;
      Index first_row;
      Index stride;
    };
    std::vector<Active> active;
    std::vector<Quad<double>> rows;
    for (Index lane = 0; lane < std::ssize(bodies_); ++lane) {
      if (lanes[lane].count == 0) continue;
      const Index first_row = std::ssize(rows);
      active.push_back({lane, first_row, append_drives(*bodies_[lane].model, lanes[lane], rows)});
    }
    if (active.empty()) return;
    drives_.renew(std::ssize(rows));
    drives_.upload(rows);

    std::vector<BlockWork<Real>> work;
    Index element_steps = 0;
    for (const auto& [lane, first_row, stride] : active) {
      const Steps& steps = lanes[lane];
      const Drives<Device> drives{drives_.span().subspan(first_row, drives_.size()), stride};
      work.push_back({bodies_[lane].link_forces(), bodies_[lane].mover(drives, steps.dt),
                      steps.first, steps.count, bodies_[lane].model->holds.empty()});
      element_steps += steps.count * std::ssize(part_.elements);
    }
    work_.renew(std::ssize(work));
    work_.upload(work);
    run_phase(Device{}, counters_, explicit_phase, element_steps,
              [&] { launch_blocks<Real>(work_.span(), lost_.renew(work_.size())); });

    const std::vector<Index> lost = lost_.download();
    for (Index k = 0; k < std::ssize(lost); ++k) {
      const Index lane = active[k].lane;
      if (lost[k] >= 0) failures_[lane] = lost_node(*bodies_[lane].model, lost[k]);
    }
  }

  std::optional<std::string> failure(int lane) const override { return failures_[lane]; }
  BodyState state(int lane) override { return bodies_[lane].state(); }

  void set_state(int lane, const BodyState& state) override {
    bodies_[lane].set_state(state);
    failures_[lane].reset();
  }

  void set_loads(int lane, std::span<const Vec3<double>> loads) override {
    bodies_[lane].set_loads(loads);
  }

 private:
  Counters& counters_;
  Part part_;
  Topology<Real, Device> topology_;
  std::vector<Body<Real, Device>> bodies_;
  std::vector<std::optional<std::string>> failures_;
  Buffer<Quad<double>, Device> drives_;
  Buffer<BlockWork<Real>, Device> work_;
  Buffer<Index, Device> lost_;
};

}  // namespace

template <class Real>
std::unique_ptr<Simulation> make_blocks(std::span<const Model* const> models, Counters& counters) {
  return std::make_unique<Blocks<Real>>(models, counters);
}

template std::unique_ptr<Simulation> make_blocks<float>(std::span<const Model* const>, Counters&);
template std::unique_ptr<Simulation> make_blocks<double>(std::span<const Model* const>, Counters&);

}  // namespace lissom::fem

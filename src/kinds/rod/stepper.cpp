#include "kinds/rod/stepper.hpp"

#include "exec/counters.hpp"

namespace lissom::kinds::rods {

Stepper::Stepper(std::vector<const RodCase*> cases, const JobContext& context)
    : cases_(std::move(cases)), counters_(context.counters), controls_(cases_.size()) {
  std::vector<const coupled::Model*> models;
  std::vector<double> dts;
  for (const RodCase* const one : cases_) {
    models.push_back(&one->model);
    dts.push_back(one->schedule.dt);
  }
  simulation_ = coupled::make_simulation(models, dts, cases_.front()->precision, context.processor,
                                         context.counters);
}

void Stepper::advance(std::span<const Stretch> stretches) {
  std::vector<coupled::Steps> steps(cases_.size());
  {
    Phase phase(counters_, "rod.controls", "controls");
    for (std::size_t lane = 0; lane < cases_.size(); ++lane) {
      fill_controls(cases_[lane]->drives, stretches[lane], cases_[lane]->schedule.dt,
                    controls_[lane]);
      steps[lane] = {.intervals = stretches[lane].intervals, .controls = controls_[lane]};
      phase.add_work(static_cast<double>(controls_[lane].size()));
    }
  }
  simulation_->advance(steps, stretches.front().stride);
}

}  // namespace lissom::kinds::rods

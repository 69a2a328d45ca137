#include "kinds/regression/regression.hpp"

#include "kinds/regression/case.hpp"

namespace lissom::kinds {
namespace {

template <class Real, class Space>
std::unique_ptr<learn::Trainer> trainer_on(Space space, const RegressionCase& from,
                                           const JobContext& context) {
  auto objective = learn::make_regression<Real>(space, from.regression,
                                                training::open_split(from.selection, "train"),
                                                training::open_split(from.selection, "valid"));
  return learn::make_trainer(space, std::move(objective), from.settings.adam, context.ranks,
                             context.counters);
}

template <class Real>
std::unique_ptr<learn::Trainer> trainer_in(const RegressionCase& from, const JobContext& context) {
  if (context.processor.device == DeviceKind::cuda) {
    return trainer_on<Real>(Device{}, from, context);
  }
  return trainer_on<Real>(Host{context.processor.threads}, from, context);
}

std::unique_ptr<Job> start(std::span<const Case* const> cases, const JobContext& context) {
  const auto& from = dynamic_cast<const RegressionCase&>(*cases.front());
  return training::start_training(from.settings, from.purpose, [&] {
    return from.precision == Precision::float32 ? trainer_in<float>(from, context)
                                                : trainer_in<double>(from, context);
  });
}

}  // namespace

Kind regression_kind() {
  return {"regression", "Networks that predict some arrays of a dataset from others.",
          regression_keys, read_regression, start};
}

}  // namespace lissom::kinds

#include "training/job.hpp"

#include <fmt/core.h>

#include <cmath>

#include "job/report.hpp"
#include "job/state.hpp"
#include "training/words.hpp"

namespace lissom::training {
namespace {

Words schedule_words() { return {"constant", "linear", "cosine"}; }

/// Of one network.
struct Progress {
  /// Since the last row of the history.
  double loss_sum = 0;
  double norm_sum = 0;
  double updates = 0;
  /// In that row.
  double loss = 0;
  double norm = 0;
};

class PlainStudy final : public Study {
 public:
  PlainStudy(Trained purpose, std::function<std::unique_ptr<learn::Trainer>()> make)
      : trained_(std::move(purpose)), make_(std::move(make)) {}

  std::unique_ptr<learn::Trainer> make_trainer() override { return make_(); }

  void report_products(const std::vector<learn::Network>& networks, Report& report) override {
    trained_.networks = networks;
    report_trained(trained_, report);
  }

 private:
  Trained trained_;
  std::function<std::unique_ptr<learn::Trainer>()> make_;
};

class TrainingJob final : public Job {
 public:
  TrainingJob(const Settings& settings, std::unique_ptr<Study> study)
      : settings_(settings), study_(std::move(study)) {
    try {
      trainer_ = study_->make_trainer();
      std::ranges::transform(trainer_->networks(), std::back_inserter(names_),
                             &learn::Network::name);
      progress_.resize(names_.size());
    } catch (const InputError& error) {
      failure_ = error.what();
    }
  }

  void advance(std::span<const Lane> lanes) override {
    row_is_due_ = false;
    if (failure_) return;
    done_ = lanes.front().step + 1;
    const bool last = done_ == settings_.adam.updates;
    const bool is_recorded = last || done_ % settings_.record_every == 0;
    const std::vector<double> before = is_recorded ? trainer_->state() : std::vector<double>{};
    const std::vector<learn::Slope> slopes = update(done_ - 1);
    for (std::size_t k = 0; k < slopes.size(); ++k) {
      require_finite(k, "loss", slopes[k].loss);
      require_finite(k, "gradient", slopes[k].gradient_norm);
      progress_[k].loss_sum += slopes[k].loss;
      progress_[k].norm_sum += slopes[k].gradient_norm;
      ++progress_[k].updates;
    }
    if (failure_ || !is_recorded) return;
    for (Progress& p : progress_) {
      p = {.loss = p.loss_sum / p.updates, .norm = p.norm_sum / p.updates};
    }
    row_is_due_ = true;
    sample_losses_ = validate(learn::Coverage::sample);
    if (last) final_losses_ = validate(learn::Coverage::all);
    // The weights from before this update are the last that gave a finite loss.
    if (failure_) trainer_->restore(before);
  }

  std::optional<std::string> failure(int /*lane*/) override { return failure_; }

  void report_frame(int /*lane*/, Report& /*report*/) override {}

  void report_history(int /*lane*/, Report& report) override {
    if (!row_is_due_) return;
    report.history("update", "1", {store::Scalar::int64, {}, &done_});
    report.history("rate", "1", view_of(settings_.adam.rate_at(done_ - 1)));
    for (std::size_t k = 0; k < progress_.size(); ++k) {
      const std::string& name = names_[k];
      report.history(name + "/loss", "1", view_of(progress_[k].loss));
      report.history(name + "/gradient_norm", "1", view_of(progress_[k].norm));
      if (sample_losses_.empty()) continue;
      report.history(name + "/valid_loss", "1", view_of(sample_losses_[k]));
    }
  }

  void report_products(int /*lane*/, Report& report) override {
    if (trainer_) study_->report_products(trainer_->networks(), report);
  }

  void report_metrics(int /*lane*/, Report& report) override {
    for (std::size_t k = 0; k < progress_.size(); ++k) {
      const std::string& name = names_[k];
      report.metric("loss_" + name, progress_[k].loss);
      if (!final_losses_.empty()) report.metric("valid_loss_" + name, final_losses_[k]);
    }
    study_->report_metrics(trainer_->networks(), final_losses_, report);
  }

  void visit_state(int /*lane*/, State& state) override {
    if (!trainer_) return;
    std::vector<double> numbers = trainer_->state();
    state.visit("trainer", numbers);
    state.visit("progress", progress_);
    if (state.restoring()) trainer_->restore(numbers);
  }

 private:
  void require_finite(std::size_t network, const char* what, double value) {
    if (failure_ || std::isfinite(value)) return;
    failure_ = fmt::format("the {} of network {} is not finite; lower training.rate", what,
                           names_[network]);
  }

  std::vector<learn::Slope> update(Index number) {
    try {
      return trainer_->update(number);
    } catch (const InputError& error) {
      failure_ = error.what();
      return {};
    }
  }

  std::vector<double> validate(learn::Coverage coverage) {
    try {
      std::vector<double> losses = trainer_->validate(coverage);
      for (std::size_t k = 0; k < losses.size(); ++k) {
        require_finite(k, "validation loss", losses[k]);
      }
      return losses;
    } catch (const InputError& error) {
      failure_ = error.what();
      return {};
    }
  }

  Settings settings_;
  std::unique_ptr<Study> study_;
  std::vector<std::string> names_;
  std::unique_ptr<learn::Trainer> trainer_;
  std::vector<Progress> progress_;
  std::optional<std::string> failure_;
  Index done_ = 0;
  bool row_is_due_ = false;
  std::vector<double> sample_losses_;
  std::vector<double> final_losses_;
};

}  // namespace

config::Key training_key(const config::Keys& own) {
  using namespace config;
  Keys keys{integer("updates", "Steps of Adam.").at_least(1).at_most(1e12).or_default("3000"),
            real("rate", "1", "The highest learning rate.").above(0).or_default("2e-3"),
            choice("schedule", schedule_words(), "linear and cosine take the rate to 0 at the end.")
                .or_default("cosine"),
            integer("warmup", "Updates over which the rate rises, before the schedule starts.")
                .at_least(0)
                .or_default("0"),
            real("clip", "1", "Shortens a network's gradient to this norm.").above(0).optional(),
            real("beta1", "1", "Decay of the mean gradient.")
                .at_least(0)
                .at_most(0.999999)
                .or_default("0.9"),
            real("beta2", "1", "Decay of its mean square.")
                .at_least(0)
                .at_most(0.999999)
                .or_default("0.999"),
            integer("record_every", "Updates between rows of the history.")
                .at_least(1)
                .or_default("100")};
  keys.insert(keys.end(), own.begin(), own.end());
  return map("training", "The optimiser and its batches.", std::move(keys));
}

Settings read_settings(const config::Value& training) {
  const learn::Adam adam{
      .updates = training["updates"].integer(),
      .rate = training["rate"].real(),
      .schedule = named_by<learn::Schedule>(schedule_words(), training["schedule"].text()),
      .warmup = training["warmup"].integer(),
      .clip = training.has("clip") ? training["clip"].real() : 0,
      .beta1 = training["beta1"].real(),
      .beta2 = training["beta2"].real()};
  if (adam.warmup > adam.updates) {
    training["warmup"].refuse(fmt::format("at most training.updates, which is {}", adam.updates));
  }
  return {adam, training["record_every"].integer()};
}

std::unique_ptr<Job> start_training(const Settings& settings, std::unique_ptr<Study> study) {
  return std::make_unique<TrainingJob>(settings, std::move(study));
}

std::unique_ptr<Job> start_training(const Settings& settings, Trained purpose,
                                    const std::function<std::unique_ptr<learn::Trainer>()>& make) {
  return start_training(settings, std::make_unique<PlainStudy>(std::move(purpose), make));
}

}  // namespace lissom::training

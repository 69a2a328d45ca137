#include "optimize/learner.hpp"

#include <algorithm>
#include <numbers>

#include "base/bytes.hpp"
#include "optimize/actions.hpp"
#include "optimize/policy.hpp"

namespace lissom::optimize {
namespace {

/// 1 cm, or 1 cm/s.
constexpr double least_input_deviation = 0.01;

std::vector<int> columns_with(const std::vector<double>& limits) {
  std::vector<int> columns;
  for (int i = 0; i < std::ssize(limits); ++i) {
    if (limits[i] > 0) columns.push_back(i);
  }
  return columns;
}

learn::Architecture mlp(learn::Activation activation, int inputs, const std::vector<int>& layers,
                        int outputs) {
  return {.form = learn::Form::mlp,
          .activation = activation,
          .inputs = inputs,
          .outputs = outputs,
          .depth = 0,
          .widths = layers};
}

}  // namespace

void Temperature::steer(double entropy) {
  const double slope = entropy - target;
  adam.descend({&logarithm, 1}, {&slope, 1}, rate);
}

Learner::Learner(const Settings& settings, Environments& own, const Team& team, Design design)
    : Optimizer(settings, own, team),
      learner_(settings.learner.value_or(published_learner(settings.method))),
      design_(std::move(design)),
      team_(team),
      count_(settings.episodes_per_round()),
      inputs_(problem_.observations + 1),
      limits_(limits_of(problem_, design_.with_rotations)),
      columns_(columns_with(limits_)),
      width_(static_cast<int>(columns_.size())),
      scaler_(inputs_, least_input_deviation),
      actor_(mlp(design_.activation, inputs_, learner_.layers, 2 * width_), key("actor", 0),
             design_.adam, team),
      best_scaler_(scaler_) {
  const learn::Layer head = learn::layers_of(actor_.architecture()).back();
  Floats& weights = actor_.weights();
  std::fill_n(&weights[head.first + Index{width_} * head.inputs], width_ * head.inputs, 0.0f);
  std::fill_n(&weights[head.first_bias() + width_], width_, design_.first_log_deviation);
}

Net Learner::make_critic(int number, int extra) const {
  return {mlp(design_.activation, inputs_ + extra, learner_.critic_layers, 1),
          key("critic", number), design_.adam, team_};
}

double Learner::horizon(int step) const {
  const int left = problem_.steps - step;
  if (learner_.discount == 1) return left;
  return (1 - std::pow(learner_.discount, left)) / (1 - learner_.discount);
}

Temperature Learner::make_temperature(Index updates) const {
  double rate = learner_.temperature_rate;
  // It takes about this many e-folds of a short run until the entropy no longer drowns the rewards.
  constexpr double folds = 20;
  if (settings_.episodes < least_full_budget && rate > 0) {
    rate = std::max(rate, std::min(0.5, folds / static_cast<double>(updates)));
  }
  return {.logarithm = std::log(learner_.entropy),
          .rate = rate,
          .target = -width_ / 2.0,
          .adam = {.beta1 = design_.adam.beta1, .beta2 = design_.adam.beta2}};
}

std::vector<char> Learner::running() {
  std::vector<char> flags(count_);
  for (int e = 0; e < count_; ++e) flags[e] = environments_.status(e).has_ended ? 0 : 1;
  return flags;
}

Floats Learner::look(int step) {
  const Index size = problem_.observations;
  std::vector<double> observations(count_ * size);
  environments_.observe(observations);
  const std::vector<char> runs = running();
  Floats inputs(Index{count_} * inputs_);
  for (Index e = 0; e < count_; ++e) {
    if (!runs[e]) continue;
    const std::span<float> row = std::span(inputs).subspan(e * inputs_, inputs_);
    for (Index i = 0; i < size; ++i) row[i] = static_cast<float>(observations[e * size + i]);
    row.back() = static_cast<float>(progress_at(problem_, step));
    scaler_.add(row);
  }
  return inputs;
}

Draw Learner::draw(Rows outputs, RandomKey random) const {
  const Index size = std::ssize(outputs) / 2;
  Draw drawn{Floats(size), Floats(size), Floats(size), std::vector<double>(size / width_)};
  for (Index i = 0; i < size; ++i) {
    const Index mean = i + i / width_ * width_;
    random.element = i;
    const double noise = normal(random);
    const float log_deviation =
        std::clamp(outputs[mean + width_], least_log_deviation, most_log_deviation);
    drawn.noise[i] = static_cast<float>(noise);
    drawn.log_deviation[i] = log_deviation;
    drawn.u[i] = outputs[mean] + std::exp(log_deviation) * drawn.noise[i];
    // log(1 - tanh^2), in a form that does not round to log(0).
    const double far = std::abs(drawn.u[i]);
    const double log_slope = 2 * (std::numbers::ln2 - far - std::log1p(std::exp(-2 * far)));
    drawn.entropy[i / width_] +=
        (noise * noise + std::log(2 * std::numbers::pi)) / 2 + log_deviation + log_slope;
  }
  return drawn;
}

void Learner::reverse_draw(const Draw& drawn, Index row, Rows by_squashed, float by_entropy,
                           std::span<float> by_outputs) const {
  for (Index k = 0; k < width_; ++k) {
    const Index i = row * width_ + k;
    const float squashed = std::tanh(drawn.u[i]);
    const float log_deviation = drawn.log_deviation[i];
    const float by_u = by_squashed[k] * (1 - squashed * squashed) - 2 * by_entropy * squashed;
    const float by_log = by_u * std::exp(log_deviation) * drawn.noise[i] + by_entropy;
    // A deviation at a bound may come back, but not go further.
    const bool is_stopped =
        log_deviation == (by_log > 0 ? least_log_deviation : most_log_deviation);
    by_outputs[k] = by_u;
    by_outputs[width_ + k] = is_stopped ? 0 : by_log;
  }
}

std::vector<double> Learner::actions_of(Rows u) const {
  std::vector<double> actions(u.size() / width_ * limits_.size());
  for (std::size_t i = 0; i < u.size(); ++i) {
    const int column = columns_[i % width_];
    actions[i / width_ * limits_.size() + column] = limits_[column] * std::tanh(u[i]);
  }
  return actions;
}

std::vector<double> Learner::act(Rows u) {
  std::vector<double> actions = actions_of(u);
  keep_within_limits(problem_, actions);
  std::vector<double> rewards(count_);
  environments_.step(actions, rewards);
  for (int e = 0; e < count_; ++e) returns_[e] += rewards[e];
  return rewards;
}

void Learner::train(Net& net, Rows gradient, double rate) {
  if (!net.descend(gradient, rate)) ++progress_.overflows;
}

void Learner::train_actor(Rows inputs, const Net::Loss& loss, double rate) {
  Floats gradient = actor_.by_weights(inputs, loss);
  if (!design_.deviation_varies) {
    const learn::Layer head = learn::layers_of(actor_.architecture()).back();
    std::fill_n(&gradient[head.first + Index{width_} * head.inputs], width_ * head.inputs, 0.0f);
  }
  train(actor_, gradient, rate);
}

void Learner::take_round() {
  // Rollouts number their episodes by their sample, so they never meet a start of training.
  const Index first = ((settings_.sample + 1) << 32) + progress_.episodes;
  std::vector<Start> starts(count_);
  for (int e = 0; e < count_; ++e) starts[e] = {true, settings_.seed, first + e};
  environments_.reset(starts);
  returns_.assign(count_, 0);
  learn_from_episodes();
  count(returns_);
  judge();
}

learn::Network Learner::network_of(Rows weights, const Scaler& scaler) const {
  const int outputs = problem_.actions();
  const learn::Layer head = learn::layers_of(actor_.architecture()).back();
  learn::Network network{
      .name = "policy",
      .architecture = mlp(design_.activation, inputs_, learner_.layers, outputs),
      .weights = {weights.begin(), weights.begin() + head.first},
      .inputs = scaler.scaling(),
      .outputs = {std::vector<double>(outputs), std::vector<double>(outputs, 1),
                  std::vector<double>(outputs, -1), std::vector<double>(outputs, 1)}};
  const learn::Layer stored = learn::layers_of(network.architecture).back();
  network.weights.resize(stored.end());
  for (Index k = 0; k < width_; ++k) {
    std::copy_n(&weights[head.first + k * head.inputs], head.inputs,
                &network.weights[stored.first + Index{columns_[k]} * head.inputs]);
    network.weights[stored.first_bias() + columns_[k]] = weights[head.first_bias() + k];
  }
  return network;
}

void Learner::judge() {
  Policy policy(network_of(actor_.weights(), scaler_), problem_);
  environments_.reset(std::vector<Start>(1));
  const std::size_t size = limits_.size();
  Episode episode{std::vector<double>(problem_.steps * size), 0};
  std::vector<double> observation(problem_.observations);
  for (int step = 0; step < problem_.steps && !have_ended(environments_, 1); ++step) {
    const std::span<double> action = std::span(episode.actions).subspan(step * size, size);
    environments_.observe(observation);
    policy.act(observation, step, action);
    double reward = 0;
    environments_.step(action, {&reward, 1});
    episode.total += reward;
  }
  if (!offer(std::move(episode), environments_.status(0).has_diverged)) return;
  best_weights_ = actor_.weights();
  best_scaler_ = scaler_;
}

std::optional<learn::Network> Learner::policy() const {
  if (best_weights_.empty()) return std::nullopt;
  return network_of(best_weights_, best_scaler_);
}

std::string Learner::save_own() const {
  Encoder encoder;
  encoder(scaler_, actor_, best_weights_, best_scaler_, save_method());
  return encoder.take();
}

void Learner::restore_own(const std::string& bytes) {
  std::string method;
  Decoder{bytes}(scaler_, actor_, best_weights_, best_scaler_, method);
  restore_method(method);
}

}  // namespace lissom::optimize

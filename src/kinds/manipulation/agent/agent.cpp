#include "kinds/manipulation/agent/agent.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "kinds/manipulation/agent/exchange.hpp"
#include "kinds/manipulation/agent/questions.hpp"
#include "kinds/manipulation/agent/search.hpp"
#include "kinds/manipulation/agent/stage_task.hpp"
#include "scene/rod_places.hpp"

namespace lissom::kinds::tasks {
namespace {

/// From rows for the grippers that hold something.
Leg leg_of(const manipulation::Task& task, const Grasps& grasps, int steps,
           const std::vector<double>& actions) {
  Leg leg = rest(task, steps);
  leg.grasps = grasps;
  auto next = actions.begin();
  for (std::size_t i = 0; i < leg.actions.size(); ++i) {
    if (grasps[i / gripper_actions % grasps.size()] != no_grasp) leg.actions[i] = *next++;
  }
  return leg;
}

}  // namespace

int Assignment::most_attempts() const {
  const bool may_add = options.replans || options.has_author();
  return static_cast<int>(plan.stages.size()) * (may_add ? options.tries : 1);
}

Agent::Agent(const manipulation::Task& task, const Assignment& assignment, LongEpisode& episode,
             const manipulation::Settings& settings, const JobContext& context)
    : task_(task),
      assignment_(assignment),
      plan_(assignment.plan),
      options_(assignment.options),
      episode_(episode),
      settings_(settings),
      context_(context) {}

std::optional<Agent::Round> Agent::advance() {
  while (work_.candidates.empty()) {
    work_.is_over = work_.is_over || !log_.failure.empty() || !choose_stage();
    if (work_.is_over) return std::nullopt;
    work_.candidates = choose_grasps();
    work_.tried = 0;
    if (work_.candidates.empty()) {
      conclude(rest(task_, 0).grasps, "no grasp can be taken");
    } else {
      start_optimizer();
    }
  }
  const optimize::Progress& progress = optimizer_->progress();
  log_.episodes -= progress.episodes;
  log_.diverged -= progress.diverged;
  optimizer_->advance();
  log_.episodes += progress.episodes;
  log_.diverged += progress.diverged;
  const Round round{static_cast<int>(log_.attempts.size()), candidate(), progress.mean_return,
                    progress.round_return};
  if (is_in_trial() && progress.rounds == trial_rounds()) end_trial();
  if (!is_in_trial() && optimizer_->is_done()) play_stage();
  return round;
}

/// The trials share half of the budget.
Index Agent::trial_rounds() const {
  return std::max<Index>(1, assignment_.optimizer.rounds() / 2 / std::ssize(work_.candidates));
}

bool Agent::choose_stage() {
  const int left = assignment_.most_attempts() - static_cast<int>(log_.attempts.size());
  if (left == 0 || (options_.replans && episode_.has_succeeded())) return false;
  if (options_.has_author() && (options_.replans || log_.attempts.empty())) {
    work_.written = consult(ask_for_stages(task_, plan_, episode_, work_.history, left),
                            [&](const std::string& text) { written_ = read_stages(text, task_); });
    work_.stage = 0;
    return !work_.written.empty();
  }
  if (!options_.replans) return ++work_.stage < std::ssize(stages());
  // Also an earlier one, if a later one has undone it.
  for (work_.stage = 0; work_.stage < std::ssize(plan_.stages); ++work_.stage) {
    const manipulation::Rules& done = plan_.stages[work_.stage].done;
    const auto is_it = [&](const Attempt& attempt) { return attempt.stage == work_.stage; };
    const auto was_played = [&](const Attempt& one) { return is_it(one) && one.is_kept; };
    const bool is_done = done.success.empty() ? std::ranges::any_of(log_.attempts, was_played)
                                              : episode_.meets(done);
    if (!is_done && std::ranges::count_if(log_.attempts, is_it) < options_.tries) return true;
  }
  return false;
}

std::vector<Grasps> Agent::choose_grasps() {
  const Stage& stage = stages()[work_.stage];
  const optimize::Settings& budget = assignment_.optimizer;
  if (!options_.model) {
    const auto count = static_cast<int>(std::min<Index>(options_.candidates, budget.rounds()));
    return propose_grasps(task_, episode_.state(), stage, count,
                          {static_cast<std::uint64_t>(budget.seed), hash("agent.grasps"),
                           static_cast<std::uint64_t>(budget.sample), log_.attempts.size()});
  }
  const GraspMode mode = options_.model->grasp_mode;
  Shown shown{episode_.state(), {}, {}};
  const chat::Question question = ask_for_grasps(task_, plan_, stage, mode, work_.history, shown);
  if (mode == GraspMode::candidate && shown.candidates.empty()) return {};
  Grasps grasps;
  const auto read = [&](const std::string& text) {
    grasps = read_grasps(text, task_, mode, shown);
  };
  if (consult(question, read).empty()) return {};
  return {grasps};
}

std::string Agent::consult(const chat::Question& question,
                           const std::function<void(const std::string&)>& read) {
  chat::Exchange reply = exchange(*options_.model, question, read, context_.ranks, log_.records);
  if (reply.answer.empty()) {
    log_.failure = fmt::format("the model gave no answer that will do in {} ({})",
                               counted(reply.requests, "request"), reply.problem);
  }
  return std::move(reply.answer);
}

void Agent::start_optimizer() {
  const Stage& stage = stages()[work_.stage];
  manipulation::Task task =
      stage_task(task_, episode_.state(), work_.candidates[candidate()], stage);
  task.release_wait = plan_.settle;
  if (plan_.isolates) isolate(task);

  optimize::Settings settings = assignment_.optimizer;
  const Index rounds = settings.rounds() - (std::ssize(work_.candidates) - 1) * trial_rounds();
  settings.population = settings.episodes_per_round();
  settings.episodes = rounds * settings.population;
  settings.sample = settings.sample * assignment_.most_attempts() + std::ssize(log_.attempts);
  optimizer_.reset();
  problem_ = std::make_unique<StageProblem>(task, plan_, settings_, context_.counters);
  optimizer_ =
      optimize::make_optimizer(settings, *problem_, {context_.ranks, context_.processor.threads});
}

void Agent::end_trial() {
  const double found = optimizer_->progress().best.total;
  if (work_.tried == 0 || found > work_.leading_return) {
    work_.leader = work_.tried;
    work_.leading_return = found;
    work_.leading_optimizer = optimizer_->save();
  }
  ++work_.tried;
  start_optimizer();
  if (!is_in_trial()) optimizer_->restore(std::exchange(work_.leading_optimizer, {}));
}

void Agent::play_stage() {
  const Stage& stage = stages()[work_.stage];
  const Grasps grasps = work_.candidates[work_.leader];
  const std::vector<double> actions = problem_->expand(optimizer_->progress().best.actions);
  optimizer_.reset();
  problem_.reset();
  if (actions.empty()) {
    conclude(grasps, "the scene diverges");
    return;
  }
  const std::size_t first = episode_.frames().size() - 1;
  const LongEpisode::Frame start = episode_.frames().back();
  const double before = episode_.value(stage.reward);
  const Leg move = leg_of(task_, grasps, stage.steps, actions);
  const Leg release = rest(task_, release_steps(task_));
  std::optional<std::string> fault = episode_.play(move);
  if (!fault) fault = episode_.play(release);
  if (!fault && options_.replans && episode_.value(stage.reward) < before &&
      !episode_.meets(stage.done)) {
    fault = "it makes things worse";
  }
  if (fault) {
    episode_.return_to(first, start);
  } else {
    log_.legs.insert(log_.legs.end(), {move, release});
  }
  conclude(grasps, fault);
}

void Agent::conclude(const Grasps& grasps, const std::optional<std::string>& fault) {
  const Stage& stage = stages()[work_.stage];
  log_.attempts.push_back(
      {options_.has_author() ? -1 : work_.stage, grasps, !fault, episode_.value(stage.reward)});
  work_.candidates.clear();
  const rod::Model& rods = task_.model.rods;
  work_.history += fmt::format("- {}", excerpt(stage.about));
  for (std::size_t g = 0; g < grasps.size(); ++g) {
    if (grasps[g] == no_grasp) continue;
    const int rod = scene::rod_of(rods, grasps[g]);
    work_.history += fmt::format(" Gripper {} held vertex {} of rod {}.", g,
                                 grasps[g] - rods.rods[rod].first_vertex, rod);
  }
  work_.history += fault
                       ? fmt::format(" It was left out: {}.\n", *fault)
                       : fmt::format(" Its reward came to {:.2f}.\n", log_.attempts.back().reward);
}

std::string Agent::save() const {
  Encoder encoder;
  encoder(log_, work_, optimizer_ ? optimizer_->save() : std::string());
  return encoder.take();
}

void Agent::restore(const std::string& bytes) {
  std::string optimizer;
  Decoder{bytes}(log_, work_, optimizer);
  for (const Leg& leg : log_.legs) episode_.play(leg);
  if (!work_.written.empty()) written_ = read_stages(work_.written, task_);
  if (work_.candidates.empty()) return;
  start_optimizer();
  optimizer_->restore(optimizer);
}

}  // namespace lissom::kinds::tasks

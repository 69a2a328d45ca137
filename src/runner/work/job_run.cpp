#include "runner/work/job_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "job/live.hpp"
#include "runner/log.hpp"
#include "runner/work/checkpoints.hpp"
#include "runner/work/recorder.hpp"

namespace lissom::runner {
namespace {

constexpr Index job_buffer_bytes = 4 << 20;
constexpr Index least_lane_buffer_bytes = 32 << 10;
constexpr int failures_logged = 10;

/// What the ranks of a group agree on between steps.
constexpr unsigned stop_flag = 1;
constexpr unsigned checkpoint_flag = 2;

void close_case(Worker& worker, Recorder& recorder, Index number,
                const std::optional<std::string>& failure) {
  settle_pieces(worker, recorder);
  if (!worker.leads()) return;
  recorder.sign(worker.place.session.build.id, worker.place.device_model);
  recorder.finish(failure);
  if (failure && worker.place.experiment.is_dataset() &&
      ++worker.place.failures <= failures_logged) {
    log_warning(fmt::format("case {} failed: {}", number, *failure));
  }
}

class JobRun {
 public:
  JobRun(Worker& worker, std::span<const PreparedCase> cases)
      : worker_(worker),
        place_(worker.place),
        counters_(worker.context.counters),
        cases_(cases),
        checkpoints_(worker) {
    std::vector<const Case*> scenes;
    const Index buffer = std::max(job_buffer_bytes / std::ssize(cases), least_lane_buffer_bytes);
    for (const PreparedCase& prepared : cases) {
      scenes.push_back(prepared.scene.get());
      lanes_.push_back({.active = true, .step = 0, .dt = prepared.schedule.dt});
      recorders_.emplace_back(prepared, worker.context, place_.spool, buffer);
    }
    tallied_.resize(cases.size());
    const Phase phase(counters_, "case.start", "cases",
                      worker.leads() ? static_cast<double>(cases.size()) : 0);
    job_ = place_.experiment.kind().start(scenes, worker.context);
    listener_ = dynamic_cast<Listener*>(job_.get());
  }

  void run() {
    for (int lane = 0; lane < std::ssize(lanes_); ++lane) {
      if (restore(lane)) continue;
      while (!is_ready()) {
        if (place_.session.stop.requested()) return;
      }
      job_->report_constants(lane, recorders_[lane]);
      observe(lane);
    }
    while (std::ranges::any_of(lanes_, &Lane::active)) {
      const unsigned flags = agree(wishes());
      if (flags != 0) save();
      if ((flags & stop_flag) != 0) {
        place_.session.stop.request();
        return;
      }
      if (is_ready()) step();
    }
    checkpoints_.retire();
  }

 private:
  bool is_ready() {
    if (listener_ == nullptr || listener_->is_ready()) return true;
    place_.session.stop.mind_walltime(step_seconds_ + save_seconds_);
    worker_.keep_in_touch();
    return false;
  }

  void step() {
    const Stopwatch watch;
    job_->advance(lanes_);
    for (int lane = 0; lane < std::ssize(lanes_); ++lane) {
      if (!lanes_[lane].active) continue;
      ++lanes_[lane].step;
      job_->report_history(lane, recorders_[lane]);
      observe(lane);
    }
    step_seconds_ = watch.seconds();
    place_.session.stop.mind_walltime(step_seconds_ + save_seconds_);
    worker_.keep_in_touch();
  }

  unsigned wishes() const {
    const bool due = worker_.leads() && lanes_moved_ &&
                     worker_.unsaved.seconds() + step_seconds_ >= place_.checkpoint_seconds;
    return (place_.session.stop.requested() ? stop_flag : 0) | (due ? checkpoint_flag : 0);
  }

  unsigned agree(unsigned flags) {
    if (worker_.context.ranks.size() == 1) return flags;
    const Phase phase(counters_, "comm.agree", "messages", 1);
    return worker_.context.ranks.bitwise_or(flags);
  }

  /// Takes a frame if one is due, and ends the case if it has failed, ended or taken its steps.
  void observe(int lane) {
    const Schedule& schedule = cases_[lane].schedule;
    const Index step = lanes_[lane].step - schedule.lead;
    Recorder& recorder = recorders_[lane];
    lanes_moved_ = lanes_moved_ || lanes_[lane].step > 0;
    std::optional<std::string> failure = job_->failure(lane);
    const bool ended = job_->has_ended(lane);
    if (!failure && !ended && step >= 0 && schedule.is_frame(step)) {
      recorder.begin_frame(step);
      job_->report_frame(lane, recorder);
      if (agree(recorder.fault() ? 1 : 0) != 0) failure = recorder.fault().value_or("");
      if (!failure) failure = job_->failure(lane);  // A frame may take a solve of its own.
    }
    if (recorder.is_full()) recorder.flush();
    if (failure || ended || step >= schedule.steps) {
      lanes_[lane].active = false;
      job_->report_products(lane, recorder);
      if (failure) {
        failure = step < 0 ? fmt::format("iteration {}: {}", lanes_[lane].step, *failure)
                           : fmt::format("step {}: {}", step, *failure);
      } else {
        job_->report_metrics(lane, recorder);
      }
      close_case(worker_, recorder, cases_[lane].number, failure);
    }
    log_warnings(lane);
    tally(lane, place_.dealer.tally().computed);
  }

  void log_warnings(int lane) {
    for (const std::string& warning : recorders_[lane].take_warnings()) {
      if (!worker_.leads()) continue;
      if (!place_.experiment.is_dataset()) {
        log_warning(warning);
      } else if (const int count = ++place_.warnings; count <= failures_logged) {
        log_warning(fmt::format(
            "case {}: {}{}", cases_[lane].number, warning,
            count == failures_logged ? " (further cases' warnings are not shown)" : ""));
      }
    }
  }

  /// Another build may find another automatic step, and would then give the frames wrong times.
  void visit_step(int lane, State& state) {
    constexpr std::string_view name = "runner.dt";
    std::vector<double> dt{lanes_[lane].dt};
    if (!state.restoring() || state.holds(name)) state.visit(name, dt);
    if (dt.at(0) == lanes_[lane].dt) return;
    throw InputError(
        fmt::format("case {} was begun with a step of {} s, and this build finds {} s; finish it "
                    "with the build that began it, or start again with --overwrite",
                    cases_[lane].number, dt[0], lanes_[lane].dt));
  }

  void tally(int lane, std::atomic<Index>& total) {
    if (!worker_.leads()) return;
    const Index steps = cases_[lane].schedule.paced_steps();
    const double share =
        lanes_[lane].active
            ? static_cast<double>(std::min(lanes_[lane].step, steps)) / static_cast<double>(steps)
            : 1;
    const auto done = static_cast<Index>(share * Tally::whole_case);
    total += done - std::exchange(tallied_[lane], done);
  }

  bool restore(int lane) {
    std::optional<RestoredCase> saved = restore_case(worker_, cases_[lane].number);
    if (!saved) return false;
    lanes_[lane].step = saved->step;
    recorders_[lane].resume(std::move(saved->recorded));
    visit_step(lane, saved->state);
    job_->visit_state(lane, saved->state);
    tally(lane, place_.dealer.tally().restored);
    if (!place_.experiment.is_dataset()) log_info(fmt::format("resuming at step {}", saved->step));
    return true;
  }

  void save() {
    if (!std::exchange(lanes_moved_, false)) return;
    const Stopwatch watch;
    std::vector<Checkpoints::Running> running;
    for (int lane = 0; lane < std::ssize(lanes_); ++lane) {
      if (!lanes_[lane].active) continue;
      running.push_back({cases_[lane].number, lanes_[lane].step, &recorders_[lane], {}});
      visit_step(lane, running.back().state);
      job_->visit_state(lane, running.back().state);
    }
    checkpoints_.write(running);
    worker_.unsaved.restart();
    save_seconds_ = watch.seconds();
  }

  Worker& worker_;
  Workplace& place_;
  Counters& counters_;
  std::span<const PreparedCase> cases_;
  std::unique_ptr<Job> job_;
  Listener* listener_ = nullptr;
  std::vector<Lane> lanes_;
  std::deque<Recorder> recorders_;
  std::vector<Index> tallied_;
  Checkpoints checkpoints_;
  /// Whether any step was taken since the start or the last checkpoint.
  bool lanes_moved_ = false;
  double step_seconds_ = 0;
  double save_seconds_ = 0;
};

}  // namespace

void run_job(Worker& worker, std::span<const PreparedCase> cases) { JobRun(worker, cases).run(); }

void record_invalid_case(Worker& worker, const PreparedCase& prepared) {
  Recorder recorder(prepared, worker.context, worker.place.spool, 0);
  close_case(worker, recorder, prepared.number, prepared.problem);
  if (worker.leads()) worker.place.dealer.tally().computed += Tally::whole_case;
}

}  // namespace lissom::runner

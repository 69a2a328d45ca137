#include "kinds/rod/identify/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "scene/columns.hpp"

namespace lissom::kinds::rods {
namespace {

/// Of a logarithm.
constexpr double most_uncertainty = 0.5;
constexpr double at_bound = 1e-6;
constexpr double least_overlap = 0.5;

struct Units {
  const char* miss;
  const char* loss;
};

Units units_of(const Evidence& evidence) {
  if (evidence.form == Evidence::Form::masks) return {"1", "1"};
  return evidence.form == Evidence::Form::points ? Units{"m", "m^2"} : Units{"pixels", "pixels^2"};
}

void report_unknowns(const FitCase& from, const identification::Descent& descent, Report& report) {
  const std::vector<double> changes = uncertainties(descent.best);
  for (std::size_t k = 0; k < changes.size(); ++k) {
    const std::string& path = from.unknowns[k].path;
    const double at = descent.best.at[k];
    const double value = from.value_of(k, at);
    report.metric("fit." + path, value);
    report.metric("uncertainty." + path, changes[k]);
    if (changes[k] > most_uncertainty) {
      report.warn(fmt::format(
          "the data do not determine {}: its uncertainty is {:.3g}, so do not rely on the value "
          "{:.4g}; record a motion that depends on it more, or fit fewer parameters",
          path, changes[k], value));
    }
    if (at < descent.low[k] + at_bound || at > descent.high[k] - at_bound) {
      report.warn(fmt::format("{} ends at its bound, {:.4g}; move identify.parameters.{}.{}", path,
                              value, k, at < descent.low[k] + at_bound ? "min" : "max"));
    }
  }
}

void report_misses(const FitCase& from, const Findings& findings, Report& report) {
  const Evidence& evidence = from.evidence;
  const std::vector<double>& misses = findings.misses;
  report.product("fit/time", "s", view_of(scene::column(evidence.sightings, &Sighting::time)));
  report.product("fit/miss", units_of(evidence).miss, view_of(misses));
  if (evidence.form != Evidence::Form::masks) {
    report.metric("rms_distance", std::sqrt(findings.descent.best.loss));
    return;
  }
  const double overlap = 1 - std::accumulate(misses.begin(), misses.end(), 0.0) / evidence.count;
  report.metric("iou", overlap);
  if (overlap >= least_overlap) return;
  const auto worst = std::ranges::max_element(misses);
  report.warn(
      fmt::format("the fitted rods overlap the masks by only {:.2f}, and by {:.2f} at {:g} s; "
                  "check the camera, "
                  "the radius, the times and the motions, or start from other values",
                  overlap, 1 - *worst, evidence.sightings[worst - misses.begin()].time));
}

}  // namespace

void report_trial(const FitCase& from, const Trial& trial, bool is_best, Report& report) {
  const identification::Estimate& estimate = trial.estimate;
  const char* const unit = units_of(from.evidence).loss;
  report.history("loss", unit, view_of(estimate.loss));
  report.history("accepted", "1", view_of(is_best ? 1.0 : 0.0));
  report.history("dt", "s", view_of(from.interval / static_cast<double>(trial.steps_per_frame)));
  for (std::size_t k = 0; k < from.unknowns.size(); ++k) {
    const Unknown& unknown = from.unknowns[k];
    report.history(unknown.path, unknown.unit, view_of(from.value_of(k, estimate.at[k])));
    report.history("slope." + unknown.path, unit,
                   view_of(is_best ? estimate.gradient[k] : std::nan("")));
  }
}

void report_findings(const FitCase& from, const Findings& findings, Report& report) {
  const identification::Descent& descent = findings.descent;
  const Findings::Counts& counts = findings.counts;
  const bool has_converged = descent.has_converged();
  report_unknowns(from, descent, report);
  report.metric("loss", descent.best.loss);
  report_misses(from, findings, report);
  report.count("iterations", counts.trials);
  report.count("converged", has_converged ? 1 : 0);
  report.metric("dt", from.interval / static_cast<double>(counts.steps_per_frame));
  if (!has_converged) {
    report.warn(fmt::format(
        "the fit has not converged in {}; {}", counted(counts.trials, "iteration"),
        descent.propose() ? "raise identify.iterations, or start from its values"
                          : "no step lowers the loss, though its slope says that one should"));
  }
  if (counts.failures > 0) {
    report.warn(fmt::format("{} could not be run; the last: {}",
                            counted(counts.failures, "iteration"),
                            std::string(findings.failure.begin(), findings.failure.end())));
  }
  if (counts.is_rough != 0) {
    report.warn(
        "the loss is rough at the fitted values, as after slipping or in a chaotic motion, so its "
        "slope over 2% stands for the gradient and the uncertainties may be too small");
  }
}

}  // namespace lissom::kinds::rods

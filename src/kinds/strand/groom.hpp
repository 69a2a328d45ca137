#pragma once

// The strands of a case, fitted and balanced, of which each rank holds a run.

#include <span>
#include <vector>

#include "comm/items.hpp"
#include "exec/counters.hpp"
#include "exec/loops.hpp"
#include "kinds/strand/case.hpp"
#include "solvers/strand/surroundings.hpp"

namespace lissom::kinds::strands {

/// Above these, the error of a fit and its locking get a warning.
constexpr double poor_fit = 0.01;
constexpr double most_locking = 0.1;

/// What became of a drawn curve.
struct Findings {
  /// The first three are NaN if there is no fit.
  double fit_error = 0;
  /// See strand::locking().
  double locking = 0;
  /// Of the drawn shape if it is balanced: the factor on the given stiffness above which it is
  /// stable, and the factor that it got.
  double stiffness_needed = 0;
  double stiffening = 1;
  /// As given, about the director at the root [N m^2].
  double bending_stiffness = 0;
  /// [m] and [kg], the latter with point masses.
  double length = 0;
  double mass = 0;
  bool is_fitted = false;
  bool has_converged = false;
  bool is_balanced = false;

  bool is_stable() const { return is_fitted && stiffness_needed < stiffening; }
};

/// One that could not be fitted has no model, and stays where it is drawn.
struct Strand {
  const DrawnStrand* drawn = nullptr;
  Findings findings;
  strand::Model model;
  strand::State state;
  /// Parts of steps, or iterations, so far.
  double work = 0;
  bool has_failed = false;
};

class Groom {
 public:
  Groom(const StrandCase& from, const JobContext& context);

  const StrandCase& from() const { return from_; }
  Counters& counters() const { return context_.counters; }
  std::span<Strand> mine() { return mine_; }
  /// Of all ranks' strands.
  const std::vector<Findings>& findings() const { return findings_; }

  /// Calls task(strand, scratch) for this rank's strands, on its threads, as one call of a phase.
  template <class Task>
  void for_each(std::string_view phase, const Task& task) {
    const Phase timer(context_.counters, phase, "strands", static_cast<double>(mine_.size()));
    for_each_task(Host{context_.processor.threads}, std::ssize(mine_),
                  [&](Index k) { task(mine_[k], scratch()); });
  }

  /// Collective. Every rank's items, in the order of the strands.
  template <class T>
  std::vector<T> gather(std::vector<T> items) const {
    if (context_.ranks.size() == 1) return items;
    const Phase timer(context_.counters, "comm.gather", "bytes",
                      static_cast<double>(items.size() * sizeof(T)));
    return gather_items(context_.ranks, items);
  }

 private:
  /// The calling thread's.
  static strand::Scratch& scratch();

  const StrandCase& from_;
  JobContext context_;
  std::vector<Strand> mine_;
  std::vector<Findings> findings_;
};

}  // namespace lissom::kinds::strands

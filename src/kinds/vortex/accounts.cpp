#include "kinds/vortex/accounts.hpp"

#include <array>
#include <string>

namespace lissom::kinds {
namespace {

using vortex::Operation;

struct Account {
  Operation operation;
  bool used;
  const char* name;
  bool changes_count = true;
};

auto accounts_of(const vortex::Scene& scene) {
  const vortex::Reseeding& reseeding = scene.reseeding;
  return std::to_array<Account>({{Operation::shed, scene.sheds(), "shed"},
                                 {Operation::push, !scene.bodies.empty(), "push", false},
                                 {Operation::decay, scene.decay > 0, "decay", false},
                                 {Operation::emit, !scene.emitters.empty(), "emit"},
                                 {Operation::force, !scene.forces.empty(), "force"},
                                 {Operation::split, reseeding.max_length > 0, "split"},
                                 {Operation::merge, reseeding.merge_distance > 0, "merge"},
                                 {Operation::weak, reseeding.min_circulation > 0, "delete"},
                                 {Operation::cull, reseeding.keep.has_value(), "cull"}});
}

}  // namespace

void report_account_series(const vortex::Scene& scene, const vortex::Ledger& ledger, Index segments,
                           Report& report) {
  if (scene.count_changes()) report.series("segments", "1", {store::Scalar::int64, {}, &segments});
  for (const Account& account : accounts_of(scene)) {
    if (!account.used) continue;
    report.series(std::string("impulse_by_") + account.name, "m^4/s",
                  view_of(ledger[account.operation].impulse));
  }
}

void report_account_metrics(const vortex::Scene& scene, const vortex::Ledger& ledger, Index dropped,
                            Report& report) {
  if (dropped > 0 || scene.count_changes()) {
    report.count("zero_length_segments", dropped - ledger[Operation::zero_length].segments);
  }
  for (const Account& account : accounts_of(scene)) {
    if (!account.used || !account.changes_count) continue;
    report.count(std::string("segments_by_") + account.name, ledger[account.operation].segments);
  }
}

}  // namespace lissom::kinds

#pragma once

#include <optional>
#include <string>

#include "job/job.hpp"
#include "job/report.hpp"
#include "runner/plan/experiment.hpp"
#include "store/spool.hpp"

namespace lissom::runner {

/// Takes what a job reports of one case, and streams it to a spool through a bounded buffer.
class Recorder final : public Report {
 public:
  /// Without a spool, as on a rank that only helps with a case, reports are dropped.
  Recorder(const PreparedCase& prepared, Communicator& ranks, store::SpoolWriter* spool,
           Index buffer_bytes);

  /// Goes on from a checkpoint instead of from nothing.
  void resume(store::SpooledCase recorded);
  /// Notes what computes the case, beside what did before.
  void sign(const std::string& build, const std::string& device);

  /// Call before the job reports a frame.
  void begin_frame(Index step);
  /// The first value of a field that was not finite, if any.
  const std::optional<std::string>& fault() const { return fault_; }

  /// Bytes that wait in the buffer.
  Index buffered() const { return buffered_; }
  bool is_full() const { return buffered_ >= buffer_bytes_; }
  /// Empties the buffer into the spool, and returns all that is known of the case.
  const store::SpooledCase& flush();
  /// Hands the case to the spool's ledger.
  void finish(const std::optional<std::string>& failure);

  bool wants(std::string_view field) const override;
  void field(std::string_view name, std::string_view unit, const ArrayView& values) override;
  void field_share(std::string_view name, std::string_view unit, const ArrayView& mine,
                   Index total_rows) override;
  void series(std::string_view name, std::string_view unit, const ArrayView& values) override;
  void constant(std::string_view name, std::string_view unit, const ArrayView& values) override;
  void metric(std::string_view name, double value) override;
  void count(std::string_view name, Index value) override;

 private:
  /// Adds rows to an array, which is made if it is new, and returns how many it now has.
  Index append(const std::string& path, std::string_view unit, const ArrayView& rows);
  void append_offset(const std::string& set, Index total);
  template <class Real>
  void measure(std::string_view name, const ArrayView& values);

  const PreparedCase& prepared_;
  Communicator& ranks_;
  store::SpoolWriter* spool_;
  Index buffer_bytes_;
  store::SpooledCase recorded_;
  store::Block buffer_;
  Index buffered_ = 0;
  std::optional<std::string> fault_;
};

}  // namespace lissom::runner

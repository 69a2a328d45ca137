#pragma once

#include <string>
#include <vector>

#include "base/index.hpp"
#include "store/moments.hpp"

namespace lissom::store {

/// A swept value or a metric.
struct Attribute {
  enum class Form : unsigned char { integer, real, reals, text };

  std::string name;
  Form form = Form::text;
  /// As in results.csv: `3`, `0.1`, `[0.0, 1.0]`, `thesis`. Numbers keep all their digits.
  std::string text;

  static void fields(auto& self, auto& visit) { visit(self.name, self.form, self.text); }
};

/// All that results.csv and the index of a dataset need to know of a case.
struct CaseSummary {
  Index number = 0;
  bool failed = false;
  std::string message;
  Index frames = 0;
  /// How many of the first frames are evenly spaced.
  Index even_frames = 0;
  std::vector<Attribute> parameters;
  std::vector<Attribute> metrics;
  std::vector<Moments> moments;
  /// What computed it; several are joined by " + ".
  std::string build;
  std::string device;

  const char* status() const { return failed ? "failed" : "ok"; }

  static void fields(auto& self, auto& visit) {
    visit(self.number, self.failed, self.message, self.frames, self.even_frames, self.parameters,
          self.metrics, self.moments, self.build, self.device);
  }
};

}  // namespace lissom::store

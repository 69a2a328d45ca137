#pragma once

namespace lissom {

enum class DeviceKind : unsigned char { cpu, cuda };

/// In the order of their names in a config.
enum class Precision : unsigned char { float32, float64 };

/// What one job computes on.
struct Processor {
  DeviceKind device = DeviceKind::cpu;
  int threads = 1;
};

}  // namespace lissom

// The direct sum on SIMD and on threads, against the same formula in scalar double. Repetitions
// are interleaved, and the ratios compare medians.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "exec/buffer.hpp"
#include "solvers/vortex/direct_sum.hpp"
#include "solvers/vortex/shapes.hpp"
#include "solvers/vortex/simulation.hpp"

namespace lissom::vortex {
namespace {

constexpr Index segment_count = 4096;
constexpr double core_radius = 0.05;

/// No two share an end, so every pair takes two square roots.
std::vector<Segment> unconnected() {
  std::mt19937_64 random(1);  // NOLINT(cert-msc*): every run times the same segments.
  std::uniform_real_distribution<double> uniform(-1, 1);
  const auto point = [&] {
    return Vec3<double>{uniform(random), uniform(random), uniform(random)};
  };
  std::vector<Segment> segments(segment_count);
  for (Segment& segment : segments) {
    segment.start = point();
    segment.end = segment.start + core_radius * point();
    segment.circulation = uniform(random);
  }
  return segments;
}

std::vector<Segment> one_ring() { return ring({}, {0, 0, 1}, 1, 1, segment_count); }

/// The baseline. It too takes the short cut at joints.
[[gnu::flatten]] void evaluate_in_scalars(Host /*host*/, const DirectSum<double, Host>& sum) {
  for (Index i = 0; i < sum.targets.size(); ++i) {
    Vec3<double> total;
    for (Index t = 0; t < sum.joints.size(); ++t) {
      total += tile_velocity<RosenheadMoore>(sum.sources.subspan(t * tile_size, tile_size),
                                             sum.joints[t], sum.targets[i], sum.core);
    }
    sum.velocities[i] = total + sum.freestream;
  }
}

/// The targets are the segments' starts.
template <class Real>
void add_sum(const std::string& name, const std::vector<Segment>& segments,
             void (*method)(Host, const DirectSum<Real, Host>&), int threads) {
  const auto measure = [=](benchmark::State& state) {
    Buffer<Source<Real>, Host> sources(segment_count);
    Buffer<Vec3<Real>, Host> targets(segment_count);
    Buffer<Vec3<Real>, Host> velocities(segment_count);
    const auto joints = Buffer<Joints, Host>::uploaded(weld(segments).joints);
    for (Index j = 0; j < segment_count; ++j) {
      targets.span()[j] = vec_cast<Real>(segments[j].start);
      sources.span()[j] = make_source(targets.span()[j], vec_cast<Real>(segments[j].end),
                                      static_cast<Real>(segments[j].circulation));
    }
    const DirectSum<Real, Host> sum{.sources = sources.span(),
                                    .joints = joints.span(),
                                    .targets = targets.span(),
                                    .velocities = velocities.span(),
                                    .freestream = {},
                                    .core = static_cast<Real>(core_radius)};
    for ([[maybe_unused]] auto iteration : state) {
      method(Host{.threads = threads}, sum);
      benchmark::DoNotOptimize(velocities.span().data());
      benchmark::ClobberMemory();
    }
    state.SetItemsProcessed(state.iterations() * segment_count * segment_count);
  };
  benchmark::RegisterBenchmark(name.c_str(), measure)
      ->MinTime(0.1)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

void set_up_512_segments(benchmark::State& state) {
  Scene scene;
  scene.segments = ring({}, {0, 0, 1}, 1, 1, 512);
  scene.core_radius = core_radius;
  const auto ranks = lone_rank();
  Counters counters;
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(make_simulation<double>(scene, {}, *ranks, counters));
  }
}
BENCHMARK(set_up_512_segments)->MinTime(0.1)->Unit(benchmark::kMicrosecond);

class RatioReporter final : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.repetitions > 1 && run.aggregate_name != "median") continue;
      times_[run.run_name.function_name] = run.GetAdjustedRealTime();
      ConsoleReporter::ReportRuns({run});
    }
  }

  /// Silent if a filter left either out.
  void print_ratio(const std::string& fast, const std::string& slow) const {
    if (!times_.contains(fast) || !times_.contains(slow)) return;
    fmt::print("{:<34} {:5.2f} times {}\n", fast, times_.at(slow) / times_.at(fast), slow);
  }

 private:
  std::map<std::string, double> times_;
};

int run(int argc, char** argv) {
  // Defaults come first, so that the command line overrides them.
  std::vector<std::string> defaults{"--benchmark_repetitions=15",
                                    "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> arguments{argv[0]};
  for (std::string& option : defaults) arguments.push_back(option.data());
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  const std::map<std::string, std::vector<Segment>> scenes{{"unconnected", unconnected()},
                                                           {"ring", one_ring()}};
  for (const auto& [name, segments] : scenes) {
    add_sum<double>(name + "/scalar_double", segments, evaluate_in_scalars, 1);
    add_sum<double>(name + "/simd_double", segments, evaluate<double>, 1);
    add_sum<float>(name + "/simd_single", segments, evaluate<float>, 1);
    add_sum<double>(name + "/simd_double_2_threads", segments, evaluate<double>, 2);
  }

  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::Shutdown();
  fmt::print("\nSpeed, from the median times (an item is one pair of target and segment):\n");
  for (const auto& [name, segments] : scenes) {
    reporter.print_ratio(name + "/simd_double", name + "/scalar_double");
    reporter.print_ratio(name + "/simd_single", name + "/scalar_double");
    reporter.print_ratio(name + "/simd_double_2_threads", name + "/simd_double");
  }
  return 0;
}

}  // namespace
}  // namespace lissom::vortex

int main(int argc, char** argv) {
  try {
    return lissom::vortex::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench_vortex: %s\n", error.what());
    return 1;
  }
}

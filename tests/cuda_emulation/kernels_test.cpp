// The emulation must run right kernels, and catch each mistake that it claims to catch.

#include "exec/loops.cuh"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <thread>
#include <vector>

#include "base/error.hpp"
#include "cuda_emulation/setting.hpp"
#include "exec/buffer.hpp"

namespace lissom {
namespace {

using emulation::Setting;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::ThrowsMessage;
using Numbers = Buffer<double, Device>;

auto fails_with(const char* text) { return ThrowsMessage<MachineError>(HasSubstr(text)); }

std::vector<double> counting(Index count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), 0.0);
  return values;
}

struct Twice {
  Span<double, Device> values;
  HOST_DEVICE void operator()(Index i) const { values[i] *= 2; }
};

/// Each thread takes the value of the one before it in the block; the first keeps its own.
__global__ void shift(Span<double, Device> values, bool with_barrier) {
  const auto staged = shared_span<double>(0, blockDim.x);
  staged[threadIdx.x] = values[thread_number()];
  if (with_barrier) __syncthreads();
  values[thread_number()] = staged[threadIdx.x == 0 ? 0 : threadIdx.x - 1];
}

bool shift_is_right(const char* order, bool with_barrier) {
  const Setting setting("LISSOM_EMULATED_ORDER", order);
  constexpr int threads = 70;
  auto values = Numbers::uploaded(counting(3 * threads));
  launch(shift, {.blocks = 3, .threads = threads, .shared_bytes = threads * sizeof(double)},
         values.span(), with_barrier);
  std::vector<double> expected = counting(3 * threads);
  for (int i = 0; i < 3 * threads; ++i) expected[i] -= i % threads == 0 ? 0 : 1;
  return values.download() == expected;
}

/// Sums each warp's values into its first one. Lanes from `lanes` on leave early.
__global__ void sum_warps(Span<double, Device> values, unsigned lanes) {
  if (threadIdx.x % warp_size >= lanes) return;
  double sum = values[thread_number()];
  for (int delta = warp_size / 2; delta > 0; delta /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, delta);
  }
  values[thread_number()] = sum;
}

__global__ void nothing() {}

TEST(Emulation, ForEachVisitsEachElementOnceFromAnyThread) {
  for (const Index count : {0, 1, 256, 257, 1000}) {
    auto values = Numbers::uploaded(std::vector(count, 1.5));
    for_each(Device{}, count, Twice{values.span()});
    std::thread([&] { for_each(Device{}, count, Twice{values.span()}); }).join();
    EXPECT_THAT(values.download(), Each(6.0));
  }
}

TEST(Emulation, FindFirstGivesTheLowestMatchInEitherOrder) {
  Buffer<Index, Device> scratch(1);
  const auto matches = [](Index i) { return i % 300 == 299; };
  for (const char* order : {"forward", "reverse"}) {
    const Setting setting("LISSOM_EMULATED_ORDER", order);
    EXPECT_EQ(find_first(Device{}, 1000, matches, scratch.span()), 299);
    EXPECT_EQ(find_first(Device{}, 299, matches, scratch.span()), std::nullopt);
  }
}

TEST(Emulation, ShufflesReachAcrossAWarp) {
  for (const char* order : {"forward", "reverse"}) {
    const Setting setting("LISSOM_EMULATED_ORDER", order);
    auto values = Numbers::uploaded(counting(64));
    launch(sum_warps, {.threads = 64}, values.span(), 32U);
    EXPECT_EQ(values.download()[0], 32 * (0 + 31) / 2);
    EXPECT_EQ(values.download()[32], 32 * (32 + 63) / 2);
  }
}

TEST(Emulation, CatchesAShuffleThatLanesSkip) {
  auto values = Numbers::uploaded(counting(32));
  EXPECT_THAT([&] { launch(sum_warps, {.threads = 32}, values.span(), 31U); },
              fails_with("only part of a warp"));
}

TEST(Emulation, CatchesAMissingCopy) {
  Numbers never_uploaded(3);
  for_each(Device{}, 3, Twice{never_uploaded.span()});
  EXPECT_THAT(never_uploaded.download(), ElementsAre(IsNan(), IsNan(), IsNan()));
  EXPECT_THROW(never_uploaded.span()[0], std::logic_error);
}

TEST(Emulation, CatchesARemovedBarrier) {
  EXPECT_TRUE(shift_is_right("forward", true));
  EXPECT_TRUE(shift_is_right("reverse", true));
  // One order alone would hide this race.
  EXPECT_TRUE(shift_is_right("forward", false));
  EXPECT_FALSE(shift_is_right("reverse", false));
}

TEST(Emulation, CatchesALaunchOverTheLimits) {
  EXPECT_NO_THROW(launch(nothing, {.threads = 1024, .shared_bytes = 48 * 1024}));
  for (const Grid& grid : {Grid{.threads = 1025}, Grid{.shared_bytes = 48 * 1024 + 1},
                           Grid{.blocks = 0}, Grid{.blocks = (Index{1} << 32) + 1}}) {
    EXPECT_THAT([&] { launch(nothing, grid); }, fails_with("invalid configuration"));
  }
}

TEST(Emulation, CatchesAnAccessOutOfBounds) {
  auto values = Numbers::uploaded(counting(300));
  EXPECT_THAT([&] { for_each(Device{}, 301, Twice{values.span()}); },
              fails_with("index 300 is outside a span of 300 in block 1, thread 44"));
  EXPECT_THAT([&] { launch(shift, {.threads = 8, .shared_bytes = 63}, values.span(), true); },
              fails_with("beyond the launch's 63 shared bytes"));
  EXPECT_TRUE(shift_is_right("forward", true)) << "a fault must not spoil later launches";
}

TEST(Emulation, CatchesACopyInTheWrongDirection) {
  Numbers values(1);
  double on_host = 0;
  EXPECT_THAT([&] { backend::upload(Device{}, &on_host, values.span().data(), sizeof(double)); },
              fails_with("not between the host and one allocation"));
}

}  // namespace
}  // namespace lissom

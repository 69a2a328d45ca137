#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <omp.h>

#include <atomic>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include "exec/buffer.hpp"
#include "exec/loops.hpp"
#include "exec/phase.hpp"

namespace lissom {
namespace {

using testing::Each;
using testing::ElementsAre;

template <class Space>
concept Indexable = requires(Span<int, Space> span) { span[0]; };
static_assert(Indexable<Host> && !Indexable<Device>);
static_assert(!std::is_convertible_v<Span<int, Device>, Span<int, Host>>);
static_assert(!std::is_convertible_v<Span<const int, Host>, Span<int, Host>>);

TEST(Span, ASubspanStopsAtTheEnd) {
  std::vector values{0, 1, 2, 3, 4};
  const Span<int, Host> span(values.data(), 5);
  EXPECT_EQ(span.subspan(1, 2).size(), 2);
  EXPECT_EQ(span.subspan(3, 10).size(), 2);
  EXPECT_EQ(span.subspan(3, 10)[1], 4);
  EXPECT_EQ(span.subspan(7, 10).size(), 0);
}

TEST(Buffer, CopiesInAndOutWithinItsSize) {
  auto buffer = Buffer<int, Host>::uploaded(std::vector{1, 2, 3});
  buffer.span()[0] = 7;
  EXPECT_THAT(buffer.download(), ElementsAre(7, 2, 3));

  std::vector<int> two(2);
  buffer.download(two, 1);
  EXPECT_THAT(two, ElementsAre(2, 3));
  EXPECT_THROW(buffer.download(two, 2), std::logic_error);
  EXPECT_THROW(buffer.upload(two), std::logic_error);
}

TEST(Loops, VisitEachElementOnce) {
  for (const int threads : {1, 3}) {
    for (const Index count : {0, 1, 100, 10'001}) {
      std::vector<int> visits(count);
      for_each(Host{threads}, count, [&](Index i) { visits[i] += 1; });
      for_each_task(Host{threads}, count, [&](Index i) { visits[i] += 10; });
      EXPECT_THAT(visits, Each(11));
    }
  }
}

TEST(Loops, OnlyLongOnesUseTheThreads) {
  const auto threads_used = [](Index count) {
    std::vector<int> thread(count);
    for_each(Host{3}, count, [&](Index i) { thread[i] = omp_get_thread_num(); });
    return std::set(thread.begin(), thread.end()).size();
  };
  EXPECT_EQ(threads_used(100), 1);
  EXPECT_EQ(threads_used(10'000), 3);
}

TEST(Loops, AStuckThreadHoldsNoOtherTask) {
  // With fixed shares this would never end.
  std::atomic<int> done = 0;
  for_each_task(Host{2}, 10, [&](Index task) {
    while (task == 0 && done < 9) std::this_thread::yield();
    ++done;
  });
  EXPECT_EQ(done, 10);
}

TEST(Loops, FindTheFirstMatch) {
  const auto square_above_50 = [](Index i) { return i * i > 50; };
  EXPECT_EQ(find_first(Host{}, 100, square_above_50, {}), 8);
  EXPECT_EQ(find_first(Host{}, 8, square_above_50, {}), std::nullopt);
}

TEST(Phase, AddsUpCallsAndWork) {
  Counters counters;
  int runs = 0;
  for (const Index work : {3, 4}) {
    run_phase(Host{}, counters, {.name = "toy.sum", .unit = "pairs"}, work, [&] { ++runs; });
  }
  EXPECT_EQ(runs, 2);
  ASSERT_EQ(counters.totals().size(), 1);
  const PhaseTotal total = counters.totals().front();
  EXPECT_EQ(total.name, "toy.sum");
  EXPECT_EQ(total.unit, "pairs");
  EXPECT_EQ(total.calls, 2);
  EXPECT_EQ(total.work, 7);
}

}  // namespace
}  // namespace lissom

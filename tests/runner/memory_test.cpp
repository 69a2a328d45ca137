#include <gmock/gmock.h>
#include <sys/resource.h>

#include "runner/work/memory_fit.hpp"
#include "support/scratch.hpp"

namespace lissom::runner {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using Limits = std::vector<std::vector<MemoryLimit>>;

Limits nodes(int count, int ranks_each, double bytes) {
  Limits limits;
  for (int rank = 0; rank < count * ranks_each; ++rank) {
    const std::string name = std::to_string(rank / ranks_each);
    limits.push_back({{name, name, bytes}});
  }
  return limits;
}

CaseNeed need(double divided, double each = 0) { return {0, {divided, each, "a cause"}, 100}; }

auto has_limit(double bytes) { return Contains(Field(&MemoryLimit::bytes, bytes)); }

TEST(MemoryLimits, IncludeEveryControlGroupAboveTheProcess) {
  const test::Scratch root;
  root.write("proc/self/cgroup", "3:cpu,memory:/old\n0::/job/step/task\n");
  root.write("sys/fs/cgroup/job/memory.max", "5000\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/step/task/memory.max", "7000\n");
  root.write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "9000\n");
  EXPECT_THAT(memory_limits(root.path()),
              testing::AllOf(has_limit(5000), has_limit(7000), has_limit(9000)));
}

TEST(MemoryLimits, IncludeTheAddressSpace) {
  rlimit before{};
  ASSERT_EQ(::getrlimit(RLIMIT_AS, &before), 0);
  const rlimit lower{std::min(rlim_t{1} << 50U, before.rlim_cur), before.rlim_max};
  ASSERT_EQ(::setrlimit(RLIMIT_AS, &lower), 0);
  EXPECT_THAT(memory_limits(), has_limit(static_cast<double>(lower.rlim_cur)));
  ::setrlimit(RLIMIT_AS, &before);
}

TEST(MemoryFit, ASharedCaseNeedsMoreNodesAndNotMoreRanksOnOne) {
  EXPECT_THAT(fit_shared({need(150, 5)}, nodes(1, 8, 100)).problem,
              HasSubstr("8 ranks together need about 190 B"));
  EXPECT_EQ(fit_shared({need(150, 5)}, nodes(2, 5, 100)).problem, "");
  EXPECT_THAT(fit_shared({need(150, 5)}, nodes(2, 6, 100)).problem, HasSubstr("more nodes"));
  EXPECT_THAT(fit_shared({need(1, 101)}, nodes(2, 1, 100)).problem,
              HasSubstr("Make the case smaller"));
}

TEST(MemoryFit, ACardBindsOnlyItsOwnRanks) {
  Limits limits = nodes(1, 2, 1000);
  limits[0].push_back({"a", "card a", 80});
  limits[1].push_back({"b", "card b", 80});
  EXPECT_EQ(fit_shared({need(160)}, limits).problem, "");
  limits[1].back() = limits[0].back();
  EXPECT_THAT(fit_shared({need(160)}, limits).problem, HasSubstr("card a is 80 B"));
}

TEST(MemoryFit, DealtCasesCountAsTheLargestThatCanMeet) {
  const std::vector<CaseNeed> cases{need(1), need(60), need(1), need(1)};
  EXPECT_EQ(fit_dealt(cases, 4, nodes(1, 2, 100)).problem, "");
  EXPECT_GE(fit_dealt(cases, 4, nodes(1, 2, 100)).side_by_side, 4);
  EXPECT_THAT(fit_dealt(cases, 8, nodes(1, 2, 100)).problem, HasSubstr("120 B"));
  // Four fifths of the memory hold eight cases, four on each rank.
  EXPECT_EQ(fit_dealt({need(9)}, 1000, nodes(3, 2, 100)).side_by_side, 4);
}

}  // namespace
}  // namespace lissom::runner

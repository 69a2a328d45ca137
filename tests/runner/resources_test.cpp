#include "runner/resources.hpp"

#include <gmock/gmock.h>

#include "runner/work/allocation.hpp"

namespace lissom::runner {
namespace {

using testing::ElementsAre;

TEST(Gpus, FourRanksGetFourCardsWhetherTheySeeAllOrOne) {
  const RankView sees_all{"n1", {}, {"a", "b", "c", "d"}};
  EXPECT_THAT(assign_gpus({sees_all, sees_all, sees_all, sees_all}), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(
      assign_gpus({{"n1", {}, {"a"}}, {"n1", {}, {"b"}}, {"n1", {}, {"c"}}, {"n1", {}, {"d"}}}),
      ElementsAre(0, 0, 0, 0));
}

TEST(Gpus, AreToldApartByUuidAndNode) {
  EXPECT_THAT(assign_gpus({{"n1", {}, {"a", "b"}},
                           {"n2", {}, {"a", "b"}},
                           {"n1", {}, {"b", "a"}},
                           {"n2", {}, {"a", "b"}},
                           {"n3", {}, {}}}),
              ElementsAre(0, 0, 0, 1, -1));
}

TEST(Threads, RanksDivideTheCpusThatTheyHaveInCommon) {
  const RankView socket{"n1", {0, 1, 2, 3, 4, 5}, {}};
  const std::vector<RankView> ranks{
      socket, socket, socket, {"n1", {6, 7, 8}, {}}, {"n2", socket.cpus, {}}};
  EXPECT_EQ(thread_share(ranks, 0), 2);
  EXPECT_EQ(thread_share(ranks, 3), 3);
  EXPECT_EQ(thread_share(ranks, 4), 6);
  EXPECT_EQ(thread_share(std::vector(9, socket), 0), 1);
}

TEST(Allocation, CasesShareTheRanksThatTheyCanUse) {
  EXPECT_THAT(share_ranks({9, 9}, 5), ElementsAre(0, 0, 0, 1, 1));
  EXPECT_THAT(share_ranks({1, 9}, 4), ElementsAre(0, 1, 1, 1));
  EXPECT_THAT(share_ranks({1, 2}, 4), ElementsAre(0, 1, 1, -1));
}

TEST(Allocation, EveryThreadIsUsedAndBatchesLeaveNoWorkerIdle) {
  const ThreadPlan few = plan_threads(3, 1, 8, 1);
  ASSERT_EQ(few.workers, 3);
  EXPECT_EQ(few.threads_of(0, 8) + few.threads_of(1, 8) + few.threads_of(2, 8), 8);
  EXPECT_EQ(plan_threads(64, 2, 4, 100).batch, 8);
  EXPECT_EQ(plan_threads(6400, 2, 4, 100).batch, 100);
}

TEST(WallTime, IsReadAsSlurmReadsIt) {
  EXPECT_EQ(parse_slurm_time("90"), 5400);
  EXPECT_EQ(parse_slurm_time("1:30"), 90);
  EXPECT_EQ(parse_slurm_time("04:00:01"), 14401);
  EXPECT_EQ(parse_slurm_time("1-2"), 93600);
  EXPECT_EQ(parse_slurm_time("1-2:03"), 93780);
  EXPECT_EQ(parse_slurm_time("1-2:03:04"), 93784);
  for (const char* text : {"", "0", "1h", "1.5", "-1", "1:", "1:2:3:4", "1:2-3", "1-2-3"}) {
    EXPECT_EQ(parse_slurm_time(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace lissom::runner

// Findings that need several nodes, many cores or a job's memory limit.
#include <functional>

#include "fake_run.hpp"

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

constexpr double gib = 1 << 30;

class Course : public FakeRun {
 protected:
  // A rank of a run of 10 s on a node of 8 CPUs. It never blocks, and is bound to `cpus`.
  usage_record &add_bound_rank(double mpi_seconds, uint64_t cpus, double queued_seconds = 0) {
    FakeRank &rank = add_rank(10);
    rank.main().calls("MPI_Allreduce", FUNCTION_COLLECTIVE, mpi_seconds);
    auto &usage = rank.records.add<usage_record>(RECORD_USAGE);
    usage.counts = {10 - queued_seconds, queued_seconds, 0, 0};
    usage.seconds = 10;
    usage.cpus.words[0] = cpus;
    usage.node_cpus = 8;
    usage.launcher = LAUNCHER_SLURM;
    usage.memory_free = 100 * gib;
    usage.memory_limit = NAN;
    return usage;
  }

  // Gives the last rank a mark every 160 ms, with its time in MPI evenly spread.
  void add_intervals(double mpi_seconds, const std::function<double(double)> &memory) {
    auto &record = ranks.back().records.add<intervals_record>(RECORD_INTERVALS);
    auto mark = [&](uint32_t number, double moment) {
      interval_mark made{};
      made.number = number;
      made.at = made.ticks = static_cast<float>(ticks(moment));
      made.mpi_ticks = static_cast<float>(ticks(moment * mpi_seconds / 10));
      made.memory = static_cast<float>(memory(moment));
      return made;
    };
    record.stride = 16;
    record.first = mark(1, 0);
    record.latest[0] = mark(1, 10);
    for (uint32_t i = 1; i <= 62; i++) record.marks[i] = mark(16 * i, 0.16 * i);
  }

  void add_two_nodes(const std::vector<double> &mpi_seconds) {
    for (size_t i = 0; i < mpi_seconds.size(); i++) {
      add_bound_rank(mpi_seconds[i], 1U << i % 2);
      add_intervals(mpi_seconds[i], [](double) { return gib; });
      ranks.back().node = static_cast<int>(i / 2);
    }
  }

  std::string first_text() { return analyse().findings.count ? model->findings.items->text : ""; }
};

TEST_F(Course, ANodeWhoseRanksAreAllSlowIsNamedInPlaceOfAnImbalance) {
  add_two_nodes({4, 4, 0.1, 0});
  EXPECT_THAT(first_text(), HasSubstr("is slow throughout the run: its ranks 2-3"));
  ASSERT_THAT(finding_kinds(), ElementsAre("slow_node"));
  EXPECT_NEAR(model->findings.items->seconds, 4, 1e-6);
}

TEST_F(Course, OneSlowRankIsNoSlowNode) {
  add_two_nodes({4, 4, 4, 0});
  analyse();
  EXPECT_THAT(finding_kinds(), ElementsAre("imbalance"));
}

TEST_F(Course, ALeakRunsIntoTheJobsLimitBeforeTheNodes) {
  add_bound_rank(0, 1).memory_limit = 4 * gib;
  add_intervals(0, [](double moment) { return gib + 0.1 * gib * moment; });
  EXPECT_THAT(first_text(), AllOf(HasSubstr("grows by 102 MiB a second"),
                                  HasSubstr("the job's 4 GiB"), HasSubstr("run out 30.0 s into")));
}

TEST_F(Course, OneAllocationAndWorkSpaceAreNoLeak) {
  add_bound_rank(0, 1);
  add_intervals(0, [](double moment) { return moment < 6 ? gib : 3 * gib; });
  add_bound_rank(0, 2);
  add_intervals(0, [](double moment) { return gib + gib * std::fmod(moment, 0.96); });
  analyse();
  EXPECT_THAT(finding_kinds(), IsEmpty());
}

TEST_F(Course, RanksOnOneCoreGetTheFlagOfTheirLauncher) {
  for (int rank = 0; rank < 4; rank++) add_bound_rank(0, 1, 7.5);
  EXPECT_THAT(first_text(), AllOf(HasSubstr("leaves 7 idle"), HasSubstr("srun --cpu-bind=cores")));
  EXPECT_NEAR(model->findings.items->seconds, 7.5, 1e-6);
}

TEST_F(Course, RanksThatQueueOnCoresOfTheirOwnAreWellPlaced) {
  for (int rank = 0; rank < 4; rank++) add_bound_rank(0, 1U << rank, 7.5);
  analyse();
  EXPECT_THAT(finding_kinds(), IsEmpty());
}

TEST_F(Course, CoresThatARankWasGivenAndDoesNotUseAreNamed) {
  add_bound_rank(0, 0x0f);
  add_bound_rank(0, 0xf0);
  EXPECT_THAT(first_text(), HasSubstr("rank 0 is bound to 4, but keeps 1 busy"));
}

// Each stage of a full pipeline waits as long as it would on a slow network.
TEST_F(Course, AProfileGivesOnlyABoundOnTransferAndBlamesNoNetwork) {
  add_two_nodes({6, 6, 6, 6});
  EXPECT_NEAR(analyse().ideal.transfer, 0.4, 1e-4);
  EXPECT_TRUE(model->ideal.is_bound);
  EXPECT_THAT(finding_kinds(), testing::Not(testing::Contains("network")));
}

}  // namespace

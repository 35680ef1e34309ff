#include <utility>

#include "tests/unit/profile/fake_run.hpp"

extern "C" {
#include "cli/analyse/scaling/scaling.h"
}

namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Scaling : public FakeRun {
 protected:
  ~Scaling() override {
    scaling_free(&study);
    for (profile *each : models) {
      run *opened = each->source;
      profile_destroy(each);
      run_close(opened);
    }
  }

  // The ranks so far were one run.
  void next_run() {
    analyse();
    models.push_back(std::exchange(model, nullptr));
    source = nullptr;
    ranks.clear();
  }

  // Rank 0 writes for 10 s while the others wait, all in one region.
  void add_amdahl_run(int size, double solve) {
    for (int rank = 0; rank < size; rank++) {
      FakeRank &added = add_rank(10 + solve);
      if (rank) added.waits(0, 10);
      added.main().region("solve", solve);
      added.main().region("output", rank ? 0.001 : 10);
    }
    next_run();
  }

  // The ocean needs 40 + 80 / ranks, and the atmosphere 120 / ranks.
  void add_coupled_run(int oceans, int atmospheres, bool in_turn = false) {
    double ocean = 40 + 80.0 / oceans, atmosphere = 120.0 / atmospheres;
    double seconds = in_turn ? ocean + atmosphere : std::max(ocean, atmosphere);
    for (int i = 0; i < oceans; i++) add_rank(seconds, "/bin/oce").waits(oceans, seconds - ocean);
    for (int i = 0; i < atmospheres; i++)
      add_rank(seconds, "/bin/atm").waits(0, seconds - atmosphere);
    next_run();
  }

  void compare(bool weak = false) { study = scaling_analyse(models.data(), models.size(), weak); }

  std::vector<std::string> verdicts() const {
    std::vector<std::string> texts;
    VECTOR_EACH (verdict, study.verdicts) texts.emplace_back(verdict->text);
    return texts;
  }

  std::vector<std::string> blamed() const {
    std::vector<std::string> labels;
    VECTOR_EACH (part, study.parts) {
      if (part->stops_scaling) labels.emplace_back(part->label);
    }
    return labels;
  }

  std::vector<profile *> models;
  scaling study{};
};

TEST_F(Scaling, WorkThatOneRankDoesForAllIsBlamedBeforeTheWaitForIt) {
  for (int size : {8, 2, 4}) add_amdahl_run(size, 80.0 / size);
  compare();
  const scaling_run &last = study.runs.items[2];
  EXPECT_NEAR(study.runs.items[1].speedup, 50.0 / 30, 1e-6);
  EXPECT_NEAR(last.efficiency, 50.0 / 20 / 4, 1e-6);
  EXPECT_NEAR(last.computation, 1, 1e-6);
  EXPECT_THAT(blamed(), ElementsAre("output", "MPI_Recv"));
  EXPECT_NEAR(study.parts.items[0].lost_seconds, 10 - 10.0 / 4, 1e-6);
  EXPECT_THAT(verdicts(), Contains(HasSubstr("The region output stops scaling")));
}

TEST_F(Scaling, AProblemThatGrowsShouldKeepItsTime) {
  add_amdahl_run(1, 30);
  add_amdahl_run(4, 40);
  compare(true);
  const scaling_run &last = study.runs.items[1];
  EXPECT_NEAR(last.efficiency, 0.8, 1e-6);
  EXPECT_NEAR(last.speedup, 3.2, 1e-6);
  EXPECT_NEAR(last.computation, 4 * 40.0 / 170, 1e-6);
  EXPECT_THAT(blamed(), ElementsAre("solve", "MPI_Recv"));
}

TEST_F(Scaling, TheSplitFollowsTheFitsWherePerfectScalingWouldMislead) {
  add_coupled_run(2, 2);
  add_coupled_run(4, 4);
  add_coupled_run(8, 8);
  compare();
  EXPECT_NEAR(study.fits.items[0].serial_seconds, 40, 1e-3);
  EXPECT_NEAR(study.fits.items[0].parallel_seconds, 80, 1e-3);
  EXPECT_NEAR(study.fits.items[1].serial_seconds, 0, 1e-3);
  EXPECT_NEAR(study.runs.items[2].suggested_seconds, 40 + 80.0 / 13, 1e-3);
  EXPECT_LT(models[2]->coupling.suggested_seconds, 35);
  EXPECT_THAT(verdicts(), Contains(HasSubstr("split as oce 13, atm 3, the run takes 46.2 s")));
  EXPECT_THAT(blamed(), Contains("oce"));
}

TEST_F(Scaling, InTurnTheSplitMakesTheSumLeast) {
  add_coupled_run(2, 4, true);
  add_coupled_run(8, 2, true);
  compare();
  EXPECT_NEAR(study.runs.items[1].suggested_seconds, 80, 1e-3);
  EXPECT_THAT(verdicts(), Contains(HasSubstr("run in turn")));
}

TEST_F(Scaling, AComponentOfOneSizeKeepsItsRanks) {
  add_coupled_run(2, 8);
  add_coupled_run(4, 8);
  compare();
  EXPECT_THAT(verdicts(), Contains(AllOf(HasSubstr("no split"), HasSubstr("atm keeps its ranks"))));
}

TEST_F(Scaling, ARunThatDiedGivesNoVerdict) {
  add_amdahl_run(1, 80);
  add_rank(5).kill();
  add_rank(5);
  next_run();
  compare();
  EXPECT_THAT(verdicts(), IsEmpty());
  EXPECT_THAT(study.warnings.items[0], HasSubstr("run of 2 ranks did not finish"));
}

}  // namespace

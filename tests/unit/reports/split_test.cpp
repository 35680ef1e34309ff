#include <random>

#include "tests/unit/profile/fake_run.hpp"

extern "C" {
#include "cli/analyse/split.h"
}

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Two ranks of ocean and two of atmosphere, which wait for each other whenever they do not work.
class Turns : public FakeRun {
 protected:
  const coupling_profile &couple(double ocean, double atmosphere, double seconds) {
    for (int rank = 0; rank < 2; rank++) add_rank(seconds, "/bin/oce").waits(2, seconds - ocean);
    for (int rank = 0; rank < 2; rank++)
      add_rank(seconds, "/bin/atm").waits(0, seconds - atmosphere);
    return analyse().coupling;
  }

  std::string advice() const {
    VECTOR_EACH (each, model->findings) {
      if (each->kind == std::string("coupling")) return each->text;
    }
    return "";
  }
};

TEST_F(Turns, SideBySideTheSlowestGetsTheRanks) {
  const coupling_profile &coupling = couple(90, 30, 90);
  EXPECT_FALSE(coupling.in_turn);
  EXPECT_NEAR(coupling.suggested_seconds, 60, 1e-3);
  EXPECT_THAT(advice(), AllOf(HasSubstr("oce 3, atm 1"), Not(HasSubstr("turn"))));
}

TEST_F(Turns, InTurnTheSameSplitGainsNothing) {
  const coupling_profile &coupling = couple(90, 30, 120);
  EXPECT_TRUE(coupling.in_turn);
  EXPECT_TRUE(std::isnan(coupling.suggested_seconds));
  EXPECT_NEAR(coupling.overlapped_seconds, 90, 1e-3);
  EXPECT_NEAR(coupling.shared_seconds, 60, 1e-3);
  EXPECT_THAT(advice(), AllOf(HasSubstr("run in turn"), HasSubstr("would take 90.0 s"),
                              HasSubstr("perfectly, 60.0 s"), HasSubstr("No other split")));
}

TEST_F(Turns, InTurnASplitPromisesTheSumOfTheNewTimes) {
  EXPECT_NEAR(couple(90, 10, 100).suggested_seconds, 60 + 20, 1e-3);
  EXPECT_TRUE(model->coupling.in_turn);
}

TEST_F(Turns, AGainThatMoreTurnsWouldUndoIsNotPromised) {
  const coupling_profile &coupling = couple(90, 30, 99);
  EXPECT_NEAR(coupling.turn_share, 0.3, 1e-3);
  EXPECT_NEAR(coupling.suggested_seconds, 60 + 0.3 * 60, 1e-3);
  ranks.clear();
  EXPECT_TRUE(std::isnan(couple(90, 30, 103).suggested_seconds));
  EXPECT_THAT(advice(), HasSubstr("partly take turns"));
}

TEST_F(Turns, AnUnevenComponentInAWorldCollectiveTakesNoTurns) {
  add_rank(100, "/bin/oce");
  add_rank(100, "/bin/oce").waits(0, 1).main().calls("MPI_Barrier", FUNCTION_COLLECTIVE, 59);
  ranks[1].main().team({{0, 1, 3}}, 59);
  add_rank(100, "/bin/atm").waits(0, 60);
  EXPECT_EQ(analyse().coupling.turn_share, 0);
}

TEST_F(Turns, ASetUpInWhichOneWaitsForTheOtherIsLeftOut) {
  couple(90, 30 + 70, 160);
  EXPECT_TRUE(model->coupling.in_turn);
  for (int rank = 0; rank < 4; rank++) {
    process_record &record = ranks[rank].record;
    record.setup_done_at = at(70);
    record.setup_done_clock = record.window_opened_clock + ticks(70);
    record.setup_mpi_ticks = ticks(rank < 2 ? 70 : 0);
  }
  const coupling_profile &coupling = analyse().coupling;
  EXPECT_FALSE(coupling.in_turn);
  EXPECT_EQ(coupling.bottleneck, 0U);
  EXPECT_NEAR(coupling.suggested_seconds, 70 + 60, 1e-3);
}

double time_together(const std::vector<split_share> &shares, const std::vector<int> &ranks,
                     double turn_share) {
  double longest = 0, sum = 0;
  for (size_t i = 0; i < shares.size(); i++) {
    double seconds = shares[i].serial_seconds + shares[i].parallel_seconds / ranks[i];
    longest = std::max(longest, seconds);
    sum += seconds;
  }
  return longest + turn_share * (sum - longest);
}

TEST(Split, NoOtherSplitOfThreeComponentsIsFaster) {
  std::mt19937 random(1);
  auto up_to = [&](int most) { return static_cast<int>(1 + random() % most); };
  for (int round = 0; round < 300; round++) {
    std::vector<split_share> shares;
    int total = 0;
    for (int i = 0; i < 3; i++) {
      shares.push_back({up_to(10) - 1.0, 10.0 * up_to(50), up_to(10), 1, 30, 0});
      total += shares.back().ranks;
    }
    double turn_share = (round % 5) / 4.0, best = INFINITY;
    for (int a = 1; a < total; a++) {
      for (int b = 1; a + b < total; b++)
        best = std::min(best, time_together(shares, {a, b, total - a - b}, turn_share));
    }
    rank_split split{shares.data(), 3, 3};
    split_improve(&split, turn_share);
    std::vector<int> found{shares[0].suggested_ranks, shares[1].suggested_ranks,
                           shares[2].suggested_ranks};
    ASSERT_EQ(found[0] + found[1] + found[2], total) << "round " << round;
    ASSERT_NEAR(time_together(shares, found, turn_share), best, 1e-9) << "round " << round;
  }
}

}  // namespace

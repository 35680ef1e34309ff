#include "tests/unit/profile/fake_run.hpp"

extern "C" {
#include "cli/analyse/comparison.h"
#include "cli/analyse/named_changes.h"
}

namespace {

class Comparison : public FakeRun {
 protected:
  ~Comparison() override {
    comparison_free(&result);
    profile_destroy(first_model);
    run_close(first_source);
  }

  // The ranks so far were the first run.
  void next_run() {
    analyse();
    std::swap(first_model, model);
    std::swap(first_source, source);
    ranks.clear();
  }

  void compare() { result = compare_profiles(first_model, &analyse()); }

  static std::vector<std::string> names(const change_list &rows) {
    std::vector<std::string> found;
    VECTOR_EACH (row, rows) found.emplace_back(row->name);
    return found;
  }

  run *first_source = nullptr;
  profile *first_model = nullptr;
  comparison result{};
};

TEST_F(Comparison, ANameStandsForItsRegionsInAllPlacesButNotTwice) {
  for (double extra : {0, 3}) {
    FakeThread &thread = add_rank(20).main();
    thread.region("halo", 1, thread.region("halo", 2 + extra).id);
    thread.region("halo", 4, thread.region(extra ? "new" : "old", 5).id);
    if (!extra) next_run();
  }
  compare();
  named_changes halo = changes_named(&result, "halo"), old = changes_named(&result, "old");
  ASSERT_EQ(halo.count + old.count, 2U);
  EXPECT_NEAR(halo.items[0].seconds[BEFORE], 6, 1e-9);
  EXPECT_NEAR(halo.items[0].seconds[AFTER], 9, 1e-9);
  EXPECT_EQ(halo.items[0].doubt, nullptr);
  EXPECT_STREQ(old.items[0].doubt, "the second run does not have");
  named_changes_free(&halo);
  named_changes_free(&old);
}

TEST_F(Comparison, AChangeShowsInItsRegionAndNotInTheParent) {
  for (double extra : {0, 3}) {
    FakeThread &thread = add_rank(10 + extra).main();
    uint32_t step = thread.region("step", 9 + extra).id;
    thread.region("solve", 2 + extra, step);
    thread.region(extra ? "added" : "removed", extra ? 1 : 0.75, step);
    if (!extra) next_run();
  }
  compare();
  EXPECT_THAT(names(result.regions), testing::ElementsAre("solve", "added", "removed", "step"));
  const change *rows = result.regions.items;
  EXPECT_NEAR(rows[0].seconds, 3, 1e-9);
  EXPECT_NEAR(rows[0].share, 1.5, 1e-9);
  EXPECT_STREQ(rows[0].path.items[0], "step");
  EXPECT_FALSE(rows[1].runs[BEFORE].present);
  EXPECT_TRUE(std::isnan(rows[1].share));
  EXPECT_NEAR(rows[2].seconds, -0.75, 1e-9);
  EXPECT_NEAR(rows[3].seconds, -0.25, 1e-9);
  EXPECT_NEAR(result.share, 0.3, 1e-9);
}

TEST_F(Comparison, OneSlowRankComesBeforeTheWaitingThatItCauses) {
  for (double extra : {0, 4}) {
    for (int rank = 0; rank < 4; rank++) {
      FakeThread &thread = add_rank(2 + extra).main();
      thread.region("work", rank ? 1 : 1 + extra);
      region_record &halo = thread.region("halo", rank ? 1 + extra : 1);
      halo.mpi_ticks = halo.ticks;
    }
    if (!extra) next_run();
  }
  compare();
  ASSERT_THAT(names(result.regions), testing::ElementsAre("work", "halo"));
  EXPECT_NEAR(result.regions.items[0].max_work_seconds, 4, 1e-9);
  EXPECT_NEAR(result.regions.items[0].seconds, 1, 1e-9);
  EXPECT_NEAR(result.regions.items[1].seconds, 3, 1e-9);
  EXPECT_NEAR(result.regions.items[1].mpi_seconds, 3, 1e-9);
}

TEST_F(Comparison, DifferentRankCountsGiveSpeedUpAndMeansARank) {
  for (int rank = 0; rank < 2; rank++)
    add_rank(12).main().calls("MPI_Bcast", FUNCTION_COLLECTIVE, 1, 5);
  next_run();
  for (int rank = 0; rank < 8; rank++)
    add_rank(4).main().calls("MPI_Bcast", FUNCTION_COLLECTIVE, 1.5, 5);
  compare();
  EXPECT_NEAR(result.speedup, 3, 1e-9);
  EXPECT_NEAR(result.efficiency, 0.75, 1e-9);
  EXPECT_NEAR(result.outside_seconds, 2.5 - 11, 1e-9);
  EXPECT_NEAR(result.functions.items[0].seconds, 0.5, 1e-9);
  EXPECT_NEAR(result.functions.items[0].runs[AFTER].calls, 5, 1e-9);
  EXPECT_NEAR(result.sites.items[0].seconds, 0.5, 1e-9);
}

TEST_F(Comparison, ComponentsGoByNameAndARenamedOneByItsPlace) {
  for (const char *name : {"atm", "oce", "ice_old"}) add_rank(5, name).main().region("step", 1);
  next_run();
  add_rank(7, "oce").main().region("step", 3);
  add_rank(5, "atm").main().region("step", 1);
  add_rank(4, "ice_new").main().region("step", 1);
  compare();
  EXPECT_THAT(names(result.components), testing::ElementsAre("oce", "ice_new", "atm"));
  EXPECT_NEAR(result.components.items[1].seconds, -1, 1e-9);
  ASSERT_EQ(result.regions.count, 3U);
  EXPECT_STREQ(result.regions.items[0].component, "oce");
}

TEST_F(Comparison, AKilledRunAndOtherSettingsAreSaid) {
  add_rank(5).text(TEXT_SETTING, "trace=off");
  next_run();
  add_rank(1).text(TEXT_SETTING, "trace=on").kill();
  compare();
  std::vector<std::string> said(result.warnings.items,
                                result.warnings.items + result.warnings.count);
  EXPECT_THAT(said, testing::Contains(testing::StartsWith("The second run did not finish")));
  EXPECT_THAT(said,
              testing::Contains(testing::EndsWith("trace=off, and the second run with trace=on.")));
}

}  // namespace

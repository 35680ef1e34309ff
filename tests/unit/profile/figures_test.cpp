#include "fake_run.hpp"

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

namespace {

constexpr double close_to = 1e-6;

using Load = FakeRun;

TEST_F(Load, EfficiencyIsBalanceTimesCommunication) {
  add_rank(10).waits(1, 2);
  add_rank(10).waits(0, 6).node = 1;
  const load_profile &load = analyse().load;
  EXPECT_DOUBLE_EQ(load.load_balance, 0.75);
  EXPECT_DOUBLE_EQ(load.communication, 0.8);
  EXPECT_DOUBLE_EQ(load.parallel, 0.6);
  EXPECT_DOUBLE_EQ(load.mpi_share, 0.4);
  EXPECT_EQ(load.most_loaded, 0U);
  EXPECT_EQ(load.least_loaded, 1U);
  const site_profile &site = model->sites.items[0];
  EXPECT_EQ(site.ranks, 2);
  EXPECT_EQ(site.max_rank, 1);
  EXPECT_DOUBLE_EQ(site.max_seconds, 6);
}

TEST_F(Load, InitAndOtherThreadsAreInTheTablesButNotInTheRanksTime) {
  FakeRank &rank = add_rank(10).waits(0, 1);
  rank.main().calls("MPI_Init", FUNCTION_INIT, 3);
  rank.add_thread().calls("MPI_Recv", FUNCTION_RECEIVE, 7);
  analyse();
  EXPECT_DOUBLE_EQ(model->ranks.items[0].mpi_seconds, 1);
  EXPECT_DOUBLE_EQ(model->ranks.items[0].thread_mpi_seconds, 7);
  EXPECT_DOUBLE_EQ(model->calls.items[0].total.seconds, 8);
  EXPECT_EQ(model->sites.items[0].ranks, 1);
  EXPECT_TRUE(std::isnan(model->calls.items[1].total.share));
}

TEST_F(Load, TimeOffIsWallTimeButNoPartOfTheFigures) {
  process_record &record = add_rank(10).waits(0, 3).record;
  record.off_ticks = ticks(4);
  record.window_closed_clock = at(6);
  record.off_by = 0xabc;
  analyse();
  EXPECT_DOUBLE_EQ(model->run.seconds, 10);
  EXPECT_DOUBLE_EQ(model->run.off_seconds, 4);
  EXPECT_STREQ(model->run.off_by->position, "0xabc");
  EXPECT_DOUBLE_EQ(model->load.parallel, 0.5);
}

TEST_F(Load, SetUpIsApartFromTheRest) {
  process_record &record = add_rank(10).waits(0, 3).record;
  record.setup_done_at = record.setup_done_clock = at(4);
  record.setup_mpi_ticks = ticks(2);
  analyse();
  EXPECT_DOUBLE_EQ(model->phases.setup.longest_seconds, 4);
  EXPECT_DOUBLE_EQ(model->phases.setup.mpi_share, 0.5);
  EXPECT_DOUBLE_EQ(model->phases.run.parallel, 5.0 / 6);
  EXPECT_THAT(finding_kinds(), ElementsAre("setup", "unexplained_mpi"));
}

TEST_F(Load, ThroughputDependsOnlyOnHowFarTheModelMoved) {
  process_record &record = add_rank(20).record;
  add_rank(20).record.cores = 64;
  record.model_first_at = at(5);
  record.model_last_at = at(15);
  for (double start : {0.0, 50 * 365 * 86400.0}) {
    record.model_first = start;
    record.model_last = start + 86400;
    EXPECT_NEAR(analyse().throughput.years_per_day, 86400 / 3650.0, close_to);
    EXPECT_NEAR(model->throughput.core_hours_per_year, 24 * 2 * 3650 / 86400.0, close_to);
  }
  options.cores = 128;
  EXPECT_NEAR(analyse().throughput.core_hours_per_year, 24 * 128 * 3650 / 86400.0, close_to);
}

TEST_F(Load, TheCostGrowsWithTheCallsAndTakesInStartUp) {
  FakeRank &rank = add_rank(10);
  rank.record.own_ticks = ticks(0.1);
  rank.record.clock_pair_ticks = 20;
  EXPECT_DOUBLE_EQ(analyse().run.cost_share, 0.01);
  rank.main().calls("MPI_Send", FUNCTION_SEND, 1, 50000000);  // a second of clock pairs
  EXPECT_THAT(analyse().run.cost_share, AllOf(testing::Gt(0.11), testing::Lt(0.16)));
}

TEST_F(Load, ACallAmidWorkCostsThreeTimesOneInATightLoop) {
  FakeRank &rank = add_rank(10);
  rank.record.clock_pair_ticks = 20;
  rank.main().calls("MPI_Send", FUNCTION_SEND, 1, 1000000);
  double amid_work = analyse().run.cost_share;
  rank.main().calls("MPI_Send", FUNCTION_SEND, 1, 99000000);
  EXPECT_NEAR(analyse().run.cost_share / 100, amid_work / 3, close_to);
}

TEST_F(Load, AHighCostNamesItsCallsAndWhatCanBeSkipped) {
  FakeRank &rank = add_rank(10);
  rank.record.clock_pair_ticks = 20;
  rank.main().calls("MPI_Type_size", FUNCTION_LOCAL, 0, 50000000);  // 1.5% of the run
  EXPECT_STREQ(analyse().run.cost_note, "The cost comes from a price for each call.");
  rank.main().calls("MPI_Send", FUNCTION_SEND, 1, 50000000);
  EXPECT_THAT(
      analyse().run.cost_note,
      testing::HasSubstr("MPI_Send, MPI_Type_size. --skip MPI_Type_size would save about 1.5%"));
}

TEST_F(Load, RequestsTracesTimersAndPluginsEachAddToTheCost) {
  FakeRank &rank = add_rank(10);
  rank.record.clock_pair_ticks = 20;
  const uint64_t many = 5000000;  // a clock pair for each is 1% of the run
  rank.main().calls("MPI_Comm_size", FUNCTION_LOCAL, 0, 20 * many);  // a tight loop
  double cost = analyse().run.cost_share;
  auto added_percent = [&] {
    double before = cost;
    cost = analyse().run.cost_share;
    return 100 * (cost - before);
  };
  rank.main().calls("MPI_Comm_rank", FUNCTION_LOCAL, 0, many);
  EXPECT_THAT(added_percent(), AllOf(testing::Gt(0), testing::Lt(0.5)));
  rank.main().calls("MPI_Send", FUNCTION_SEND, 1, many);
  double call = added_percent();
  rank.main().calls("MPI_Startall", FUNCTION_START, 1, many);
  double request = added_percent() - call;
  EXPECT_GT(request, 0.1);
  rank.main().sizes("MPI_Startall", 4, 3 * many, 1);
  EXPECT_NEAR(added_percent(), 2 * request, close_to);
  rank.main().region("step", 1).calls = many;
  EXPECT_THAT(added_percent(), AllOf(testing::Gt(0.5), testing::Lt(2)));
  rank.text(TEXT_SETTING, "plugins=hooks.so");
  EXPECT_GT(added_percent(), 0.1);
  rank.record.flags |= PROCESS_TRACED;
  EXPECT_GT(added_percent(), 0.1);
}

TEST_F(Load, PeersAreCountedOnceAndByTheReceiverOnlyForWantOfTheSender) {
  add_rank(1).main().peer(1, 0).messages_sent = 3;
  ranks[0].add_thread().peer(1, 0).messages_sent = 4;
  add_rank(1).main().peer(0, 0).messages_received = 6;
  ASSERT_EQ(analyse().peers.count, 1U);
  EXPECT_EQ(model->peers.items[0].messages, 7U);
  rank_list_add(&options.ranks, 1, 1);
  ASSERT_EQ(analyse().peers.count, 1U);
  EXPECT_EQ(model->peers.items[0].from, 0);
  EXPECT_EQ(model->peers.items[0].messages, 6U);
}

TEST_F(Load, RanksWithOneTroubleShareAWarning) {
  for (int rank = 0; rank < 3; rank++) add_rank(1).record.losses = rank < 2 ? LOST_TO_QUOTA : 0;
  EXPECT_FALSE(analyse().run.complete);
  EXPECT_THAT(warnings(), ElementsAre(AllOf(HasSubstr("limit"), HasSubstr("ranks 0-1"))));
}

using Regions = FakeRun;

TEST_F(Regions, HaveSelfTimeAndTheirSpreadOverRanks) {
  for (double seconds : {4, 8, 3}) {
    FakeRank &rank = add_rank(10);
    rank.node = rank.record.rank;
    region_record &step = rank.main().region("step", seconds);
    step.mpi_ticks = ticks(0.25);
    rank.main().region("halo", 1, step.id).mpi_ticks = ticks(0.5);
  }
  analyse();
  const region_profile &step = region("step");
  EXPECT_EQ(step.calls, 3U);
  EXPECT_DOUBLE_EQ(step.seconds, 15);
  EXPECT_DOUBLE_EQ(step.self_seconds, 12);
  EXPECT_DOUBLE_EQ(step.mpi_seconds, 2.25);
  EXPECT_DOUBLE_EQ(step.mean_seconds, 5);
  EXPECT_EQ(std::make_pair(step.min_seconds, step.min_rank), std::make_pair(3.0, 2));
  EXPECT_EQ(std::make_pair(step.max_seconds, step.max_rank), std::make_pair(8.0, 1));
  EXPECT_EQ(region("step/halo").max_rank, 0);
}

TEST_F(Regions, AreListedDepthFirstAndLongestFirst) {
  FakeThread &thread = add_rank(10).main();
  uint32_t shorter = thread.region("a", 2).id, longer = thread.region("b", 5).id;
  thread.region("c", 1, shorter);
  thread.region("c", 1, longer);
  thread.region("d", 3, longer);
  analyse();
  std::vector<std::string> paths;
  VECTOR_EACH (row, model->regions) paths.push_back(take(region_path_text(row->path)));
  EXPECT_THAT(paths, ElementsAre("b", "b/d", "b/c", "a", "a/c"));
}

TEST_F(Regions, TakeTheTimeOfTheSlowestThreadAndTheCallsOfAll) {
  add_rank(10).main().region("loop", 2);
  ranks[0].add_thread().region("loop", 3);
  analyse();
  EXPECT_DOUBLE_EQ(region("loop").seconds, 3);
  EXPECT_EQ(region("loop").calls, 2U);
}

TEST_F(Regions, AnUnconfirmedNameGivesItsChildrenAndItsMpiTimeToItsParent) {
  FakeThread &thread = add_rank(10).main();
  uint32_t step = thread.region("step", 8).id;
  thread.region("solve", 1, step);
  region_record &junk = thread.region("stale", 0, step, NAME_UNCONFIRMED);
  junk.opened = at(1);
  junk.mpi_ticks = ticks(2);
  thread.region("solve", 3, junk.id);
  EXPECT_EQ(analyse().regions.count, 2U);
  EXPECT_DOUBLE_EQ(region("step/solve").seconds, 4);
  EXPECT_EQ(region("step/solve").calls, 2U);
  EXPECT_DOUBLE_EQ(region("step").self_seconds, 4);
  EXPECT_DOUBLE_EQ(region("step").mpi_seconds, 2);
}

TEST_F(Regions, AThrottledRoutineIsNamed) {
  add_rank(10).main().region("dot", 1, 0, NAME_THROTTLED);
  analyse();
  EXPECT_TRUE(region("dot").throttled);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr(": dot")));
}

TEST_F(Regions, BeyondTheDeepestLevelAreSelfTimeThere) {
  FakeThread &thread = add_rank(10).main();
  for (uint32_t parent = 0; parent < 600; parent++) thread.region("down", 1, parent);
  ASSERT_EQ(analyse().regions.count, 500U);
  EXPECT_DOUBLE_EQ(model->regions.items[499].self_seconds, 1);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("500 deep")));
}

// Four ranks of atmosphere that work for 100 s, and two of ocean that wait for 30 s of those.
class Coupled : public FakeRun {
 protected:
  Coupled() {
    for (int rank = 0; rank < 4; rank++) add_rank(100, "/bin/atm");
    for (int rank = 0; rank < 2; rank++) add_rank(100, "/bin/oce").waits(0, 10).node = 1;
  }
  void meet_in_world(int size) {
    for (int rank : {4, 5}) ranks[rank].main().team({{0, 1, size}}, 20);
  }
  std::map<std::string, double> waits_of(size_t index) const {
    std::map<std::string, double> waits;
    VECTOR_EACH (wait, model->components.items[index].waits_for)
      waits[model->components.items[wait->component].name] = std::round(wait->seconds * 1e3) / 1e3;
    return waits;
  }
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    VECTOR_EACH (component, model->components) all.emplace_back(component->name);
    return all;
  }
};

using Waits = std::map<std::string, double>;

TEST_F(Coupled, TheCostIsTheShareOfTimeSpentWaitingForOthers) {
  meet_in_world(6);
  ranks[0].waits(1, 5).main().team({{0, 1, 4}}, 5);
  analyse();
  EXPECT_THAT(names(), ElementsAre("atm", "oce"));
  EXPECT_THAT(waits_of(0), IsEmpty());
  EXPECT_EQ(waits_of(1), (Waits{{"atm", 30}}));
  EXPECT_NEAR(model->coupling.cost, 0.1, close_to);
  EXPECT_EQ(model->coupling.bottleneck, 0U);
  EXPECT_EQ(take(profile_rank_label(model, 5)), "5 (oce 1)");
  EXPECT_THAT(model->findings.items[0].text,
              HasSubstr("atm holds the job back: oce waits up to 30.0 s"));
}

TEST_F(Coupled, AChoiceOfRanksHasItsOwnCostButBlamesNoComponent) {
  meet_in_world(6);
  rank_list_add(&options.ranks, 3, 5);
  EXPECT_NEAR(analyse().coupling.cost, 1 - (100 + 2 * 70) / (3 * 100.0), 1e-9);
  EXPECT_THAT(finding_kinds(), Not(Contains("coupling")));
  EXPECT_EQ(waits_of(1), (Waits{{"atm", 30}}));
}

TEST_F(Coupled, ASplitIsSuggestedOnlyIfItIsFaster) {
  meet_in_world(6);  // with 5 and 1, the ocean would need 140 s
  EXPECT_TRUE(std::isnan(analyse().coupling.suggested_seconds));
  for (int rank : {4, 5}) ranks[rank].waits(0, 40);  // now 60 s
  EXPECT_NEAR(analyse().coupling.suggested_seconds, 80, close_to);
  EXPECT_EQ(model->components.items[0].suggested_ranks, 5);
  EXPECT_EQ(model->components.items[1].suggested_ranks, 1);
  EXPECT_THAT(model->findings.items[0].text, HasSubstr("Estimate, assuming"));
}

TEST_F(Coupled, ACollectiveIsSharedAmongTheOtherComponentsInIt) {
  add_rank(100, "/bin/ice");
  meet_in_world(7);
  ranks[6].main().team({{6, -2, 2}}, 8);
  analyse();
  EXPECT_EQ(waits_of(1), (Waits{{"atm", 20}, {"ice", 10}}));
  EXPECT_EQ(waits_of(2), (Waits{{"oce", 8}}));
}

TEST_F(Coupled, AServerIsSuggestedAndThenChangesNoFigure) {
  add_rank(100, "/bin/xios").waits(0, 99);
  meet_in_world(7);
  EXPECT_TRUE(analyse().components.items[2].seems_server);
  EXPECT_THAT(finding_kinds(), Contains("servers"));
  *VECTOR_ADD(options.division.server_names) = copy_text("xios");
  analyse();
  EXPECT_EQ(waits_of(1), (Waits{{"atm", 30}}));
  EXPECT_NEAR(model->coupling.cost, 0.1, close_to);
  EXPECT_NEAR(model->load.load_balance, 0.9, close_to);
  EXPECT_NEAR(model->sites.items[0].total.share, 40.0 / 600, close_to);
  EXPECT_THAT(finding_kinds(), Not(Contains("servers")));
}

TEST_F(Coupled, AnIdleCouplerThatOthersWaitForIsNoServer) {
  add_rank(100, "/bin/cpl").waits(0, 95);
  for (int rank : {4, 5}) ranks[rank].waits(6, 50);
  EXPECT_FALSE(analyse().components.items[2].seems_server);
}

TEST_F(Coupled, ServersWithinAProgramBecomeAComponent) {
  rank_list_add(&options.division.server_ranks, 3, 3);
  EXPECT_EQ(analyse().load.ranks, 5);
  EXPECT_THAT(names(), ElementsAre("atm", "atm servers", "oce"));
}

TEST_F(Coupled, AServerThatIsNotThereIsRefused) {
  write();
  *VECTOR_ADD(options.division.server_names) = copy_text("xios");
  EXPECT_FALSE(read());
}

TEST_F(Coupled, AChoiceAfterTheRunOutranksANameWhichOutranksTheProgram) {
  for (int rank : {2, 3}) ranks[rank].text(TEXT_COMPONENT, "land");
  component_choice *choice = VECTOR_ADD(options.division.components);
  choice->name = copy_text("river");
  rank_list_add(&choice->ranks, 3, 4);
  analyse();
  EXPECT_THAT(names(), ElementsAre("atm", "land", "river", "oce"));
  EXPECT_EQ(waits_of(2), (Waits{{"atm", 5}}));
}

TEST_F(Coupled, ProgramsWithOneNameAreToldApart) {
  for (int rank = 0; rank < 4; rank++) ranks[rank].record.appnum = rank / 2;
  ranks[5].text(TEXT_PROGRAM, "/other/oce");
  analyse();
  EXPECT_THAT(names(), ElementsAre("atm#1", "atm#2", "/bin/oce", "/other/oce"));
}

TEST_F(Coupled, ARankWithoutARecordKeepsItsPlaceInItsComponent) {
  ranks[1].record.rank = 6;
  ranks[1].text(TEXT_PROGRAM, "/bin/other");
  EXPECT_EQ(analyse().ranks.items[1].rank, 2);
  EXPECT_EQ(model->ranks.items[1].component_rank, 2);
}

TEST_F(Coupled, ASelectionStillKnowsWhomItWaitsFor) {
  rank_list_add(&options.ranks, 5, 5);
  EXPECT_EQ(analyse().ranks.count, 1U);
  EXPECT_EQ(model->ranks.items[0].component_rank, 1);
  EXPECT_EQ(waits_of(1), (Waits{{"atm", 10}}));
}

TEST_F(Coupled, ACallThatNeverReturnedIsWaitingToo) {
  FakeRank &stuck = ranks[0].kill();
  auto &world = stuck.records.add<communicator_record>(RECORD_COMMUNICATOR);
  world.handle = stuck.main().record.handle = 91;
  world.group = stuck.group({{5, -1, 6}});
  world.remote_group = NO_ID;
  site_record &site = stuck.main().calls("MPI_Recv", FUNCTION_RECEIVE, 0);
  site.flags = SITE_HAS_HANDLE | SITE_HAS_PEER;
  stuck.main().enter(site, 60);
  analyse();
  EXPECT_EQ(waits_of(0), (Waits{{"oce", 10}}));
}

using Findings = FakeRun;

TEST_F(Findings, ABalancedProgramHasNone) {
  add_rank(10).waits(1, 1);
  add_rank(10).waits(0, 1.2);
  analyse();
  EXPECT_THAT(finding_kinds(), IsEmpty());
}

TEST_F(Findings, ImbalanceNamesTheRankAndTheRegion) {
  add_rank(10).waits(1, 6).main().region("physics", 2);
  add_rank(10).main().region("physics", 8);
  ASSERT_EQ(analyse().findings.count, 1U);
  EXPECT_DOUBLE_EQ(model->findings.items[0].seconds, 3);
  EXPECT_THAT(model->findings.items[0].text,
              AllOf(HasSubstr("rank 1 computes 3.00 s longer"), HasSubstr("physics")));
}

TEST_F(Findings, ComeInTheOrderOfTheirSeconds) {
  FakeThread &thread = add_rank(10).main();
  thread.calls("MPI_Send", FUNCTION_SEND, 1, 1000000);
  thread.sizes("MPI_Send", 4, 1000000, 1);
  thread.calls("MPI_Test", FUNCTION_POLL, 3, 5000).failed_polls = 4990;
  thread.calls("MPI_File_write", FUNCTION_IO, 2);
  analyse();
  EXPECT_THAT(finding_kinds(), ElementsAre("polling", "file_access", "tiny_messages"));
  EXPECT_EQ(model->sizes.items[0].bytes_up_to, 8U);
}

TEST_F(Findings, LeaveOutTheMessagesAndPollsOfServers) {
  add_rank(10).main().calls("MPI_Test", FUNCTION_POLL, 3, 500).failed_polls = 500;
  FakeThread &server = add_rank(10).main();
  server.calls("MPI_Test", FUNCTION_POLL, 3, 9000).failed_polls = 9000;
  server.calls("MPI_Send", FUNCTION_SEND, 2, 1000000);
  server.sizes("MPI_Send", 4, 1000000, 2);
  rank_list_add(&options.division.server_ranks, 1, 1);
  analyse();
  ASSERT_THAT(finding_kinds(), ElementsAre("polling"));
  EXPECT_THAT(model->findings.items[0].text, HasSubstr(": 500 polls"));
}

TEST_F(Findings, AProgramThatReadsIsNotToldToWriteLess) {
  add_rank(10).main().calls("MPI_File_read_at", FUNCTION_IO, 2);
  EXPECT_THAT(analyse().findings.items[0].text, HasSubstr("reading less often"));
}

TEST_F(Findings, PollsAmidWorkAreACostAndTheOthersAreWaiting) {
  FakeThread &thread = add_rank(10).main();
  site_record &waits = thread.calls("MPI_Test", FUNCTION_POLL, 1, 5000);
  waits.failed_polls = 4990;
  site_record &works = thread.calls("MPI_Testany", FUNCTION_POLL, 2, 5000);
  works.failed_polls = 4990;
  works.flags |= SITE_POLLS_AMID_WORK;
  analyse();
  ASSERT_THAT(finding_kinds(), ElementsAre("progress_polling", "polling"));
  EXPECT_THAT(model->findings.items[0].text, testing::HasSubstr("MPI_Testany"));
  EXPECT_NEAR(model->findings.items[0].seconds, 2, close_to);
}

TEST_F(Findings, SmallMessagesThatAreSlowAreNoFlood) {
  add_rank(10).main().sizes("MPI_Send", 4, 2000, 5);
  analyse();
  EXPECT_THAT(finding_kinds(), IsEmpty());
}

TEST_F(Findings, AnIdleRankAmongBusyOnesMayBeAServer) {
  for (double seconds : {1.0, 1.0, 1.0, 9.9}) add_rank(10).waits(0, seconds);
  analyse();
  EXPECT_THAT(model->findings.items[0].text, HasSubstr("--servers 3"));
}

}  // namespace

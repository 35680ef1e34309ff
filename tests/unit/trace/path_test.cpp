#include <random>

#include "fake_trace.hpp"

namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class CriticalPath : public FakeTrace {
 protected:
  std::vector<std::string> parts() const {
    std::vector<std::string> rows;
    VECTOR_EACH (part, model->critical_path)
      rows.push_back(take(format_text("%.6g s %s %s", part->seconds, part->in_mpi ? "in" : "before",
                                      part->function ? part->function : "the end")));
    return rows;
  }

  std::map<int, double> seconds_by_rank() const {
    std::map<int, double> seconds;
    VECTOR_EACH (part, model->trace.path_ranks) seconds[part->rank] = part->seconds;
    return seconds;
  }

  void finish(int rank, double time) { ranks[rank].record.window_closed_at = at(time); }
};

TEST_F(CriticalPath, FollowsTheRanksThatWereWaitedFor) {
  start(3, 20);
  on(0).send(1).call("MPI_Send", 5, 5.25);
  on(1)
      .receive(0)
      .call("MPI_Recv", 1, 5.5)
      .collective(OPERATION_BARRIER, 0)
      .call("MPI_Barrier", 12, 13);
  on(0).collective(OPERATION_BARRIER, 0).call("MPI_Barrier", 6, 13);
  on(2).collective(OPERATION_BARRIER, 0).call("MPI_Barrier", 9, 13);
  finish(0, 14);
  finish(1, 15);
  EXPECT_DOUBLE_EQ(analyse().trace.path_seconds, 20);
  EXPECT_THAT(parts(),
              ElementsAre("7 s before the end", "6.5 s before MPI_Barrier", "5 s before MPI_Send",
                          "1 s in MPI_Barrier", "0.5 s in MPI_Recv"));
  EXPECT_EQ(seconds_by_rank(), (std::map<int, double>{{0, 5}, {1, 7}, {2, 8}}));
}

TEST_F(CriticalPath, ComparesWorkWithTheMeanOfItsOwnComponent) {
  start(4, 10);
  ranks[0].text(TEXT_COMPONENT, "ocean");
  for (int rank = 0; rank < 4; rank++)
    on(rank).collective(OPERATION_BARRIER, 0).call("MPI_Barrier", rank == 0 ? 8 : 2, 10);
  analyse();
  EXPECT_EQ(parts().front(), "8 s before MPI_Barrier");
  EXPECT_DOUBLE_EQ(model->critical_path.items[0].mean_seconds, 8);
}

TEST_F(CriticalPath, TakesInAReceiverThatIsKnownOnlyLater) {
  start(2, 20);
  on(0).send(1).call("MPI_Send", 1, 7);
  Request request = on(1).irecv(6, RANK_ANY);
  on(1).received(request, 0).call("MPI_Wait", 15, 15.5);
  finish(1, 16);
  analyse();
  EXPECT_THAT(parts(),
              ElementsAre("13 s before the end", "6 s before MPI_Irecv", "1 s in MPI_Send"));
}

TEST_F(CriticalPath, LeavesAPollingLoopButNotWorkBetweenPolls) {
  start(2, 20);
  on(0).send(1).call("MPI_Send", 4, 4.5).send(1).call("MPI_Send", 9, 9.5);
  Request first = on(1).irecv(0.25, 0), second = on(1).irecv(0.5, 0);
  on(1).polls("MPI_Test", 1000, 1, 5, 4).received(first, 0).call("MPI_Test", 5, 6);
  on(1).polls("MPI_Test", 10, 6, 10, 1).received(second, 0).call("MPI_Test", 10, 10);
  finish(0, 10);
  analyse();
  EXPECT_THAT(parts(), UnorderedElementsAre("10 s before the end", "4 s before MPI_Send",
                                            "3 s in MPI_Test", "3 s before MPI_Test"));
  EXPECT_DOUBLE_EQ(model->ranks.items[1].waiting_seconds, 5);
}

TEST_F(CriticalPath, GoesFromPollsToALateReceiverThoughMuchHappensBeforeTheirEnd) {
  start(2, 10);
  Request request = on(0).isend(0.5, 1);
  on(0).polls("MPI_Test", 1000, 1, 6, 5).done(request).call("MPI_Test", 6, 6);
  on(1).receive(0).call("MPI_Recv", 3, 4);
  for (int step = 0; step < 5000; step++) on(1).mark("busy", 4 + step * 1e-4);
  finish(1, 5);
  analyse();
  EXPECT_THAT(seconds_by_rank(), ElementsAre(std::pair(0, 7.0), std::pair(1, 3.0)));
}

TEST_F(CriticalPath, LeavesOutTheTimeWithRecordingOff) {
  start(1, 10);
  on(0).instant(TRACE_PAUSE, 2).instant(TRACE_RESUME, 5);
  EXPECT_DOUBLE_EQ(analyse().trace.path_seconds, 7);
}

// Ranks work for random times between barriers, so the path is each round's slowest.
TEST_F(CriticalPath, IsTheSlowestRankOfEachRoundHoweverLong) {
  enum { RANKS = 7, ROUNDS = 2000 };
  start(RANKS, ROUNDS);
  std::mt19937 random(1);
  std::map<int, double> expected;
  for (int round = 0; round < ROUNDS; round++) {
    int slowest = static_cast<int>(random() % RANKS), line = 1 + static_cast<int>(random() % 50);
    for (int rank = 0; rank < RANKS; rank++)
      on(rank)
          .collective(OPERATION_BARRIER, round)
          .call("MPI_Barrier", round + (rank == slowest ? 0.75 : 0.5),
                round + (rank == 0 ? 1 : 0.875), line);
    // Rank 0 leaves last, and the others start their next round that much earlier.
    if (round > 0) expected[slowest] += 0.25;
    expected[slowest] += 0.75;
  }
  expected[0] += 0.25;
  EXPECT_NEAR(analyse().trace.path_seconds, ROUNDS, 1e-6);
  for (auto [rank, seconds] : seconds_by_rank()) EXPECT_NEAR(seconds, expected[rank], 1e-6) << rank;
}

class Overview : public FakeTrace {
 protected:
  std::string cell(size_t row, size_t column) const {
    const trace_overview &overview = model->trace.overview;
    overview_cell shares = overview.cells[row * overview.column_count + column];
    return take(format_text("%.2f %.2f %.2f %.2f", shares.computing, shares.waiting,
                            shares.communicating, shares.most_computing));
  }
};

TEST_F(Overview, SharesOutEachCellAndShowsItsBusiestRank) {
  start(2, 8);
  on(0).send(1).call("MPI_Send", 3, 4).instant(TRACE_PAUSE, 6);
  on(1).receive(0).call("MPI_Recv", 1, 4).instant(TRACE_PAUSE, 7);
  options.overview_rows = 1;
  options.overview_columns = 4;
  const trace_overview &overview = analyse().trace.overview;
  ASSERT_EQ(std::pair(overview.row_count, overview.column_count),
            (std::pair<size_t, size_t>(1, 4)));
  EXPECT_NEAR(overview.to - overview.from, 8, 1e-6);
  EXPECT_EQ(cell(0, 0), "0.75 0.25 0.00 1.00");
  EXPECT_EQ(cell(0, 1), "0.25 0.25 0.50 0.50");
  EXPECT_EQ(cell(0, 2), "1.00 0.00 0.00 1.00");
  EXPECT_EQ(cell(0, 3), "0.25 0.00 0.00 0.50");
}

TEST_F(Overview, KeepsComponentsApartWithinItsLimits) {
  start(10, 1);
  for (int rank = 0; rank < 10; rank++) ranks[rank].text(TEXT_COMPONENT, rank < 7 ? "air" : "sea");
  options.overview_rows = 3;
  options.overview_columns = 100;
  options.overview_cells = 30;
  const trace_overview &overview = analyse().trace.overview;
  std::vector<std::pair<int, int>> rows;
  for (size_t row = 0; row < overview.row_count; row++)
    rows.emplace_back(overview.rows[row].first_rank, overview.rows[row].last_rank);
  EXPECT_THAT(rows, ElementsAre(std::pair(0, 3), std::pair(4, 6), std::pair(7, 9)));
  EXPECT_EQ(overview.column_count, 10U);
}

}  // namespace

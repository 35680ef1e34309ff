#include <random>

#include "fake_trace.hpp"

extern "C" {
#include "cli/trace/match.h"
}

namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr double SECONDS = 100, LATENCY = 5e-6;

// Ahead by `offset` at first, and gaining `drift` seconds a second, with a slow swing on top.
FakeClock clock_with(double offset, double drift, double swing = 0) {
  return [=](double time) {
    return at(1e5 + time + offset + drift * time + swing * std::sin(time / SECONDS * 6));
  };
}

class Clocks : public FakeTrace {
 protected:
  void start_nodes(const std::vector<FakeClock> &chosen) {
    clocks = chosen;
    start(static_cast<int>(clocks.size()), SECONDS);
    for (size_t rank = 0; rank < clocks.size(); rank++) set_clock(rank, rank, clocks[rank]);
  }

  void message(int from, int to, double time, double travel = 0) {
    if (travel == 0) travel = LATENCY * (1 + std::exponential_distribution<>()(random));
    on(from).send(to).call("MPI_Send", time, time + 1e-7);
    on(to).receive(from).call("MPI_Recv", time + travel - 1e-7, time + travel);
  }

  // Each of `routes` carries a message, again and again.
  void talk(const std::vector<std::pair<int, int>> &routes, int rounds = 1000) {
    for (int round = 0; round < rounds; round++) {
      double time = (round + 0.5) * SECONDS / rounds;
      for (auto [from, to] : routes) message(from, to, time += 2e-4);
    }
  }

  // Sets the figures below, from the aligned trace.
  void align() {
    write_traces();
    run *opened = run_open(path.c_str());
    timeline *line = timeline_open(opened);
    quality = line->clock_quality;
    for (int step = 1; step < 1000; step++) {
      auto time_on = [&](size_t rank) {
        return process_time(&line->processes.items[rank], clocks[rank](step * SECONDS / 1000));
      };
      for (size_t rank = 1; rank < clocks.size(); rank++)
        error = std::max(error, std::abs(time_seconds(time_on(rank) - time_on(0))));
    }
    count_early_messages(line);
    timeline_close(line);
    run_close(opened);
  }

  void count_early_messages(const timeline *line) {
    match_observer observer{};
    observer.context = &early;
    observer.message = [](void *context, const transfer *send, const transfer *receive) {
      *static_cast<int *>(context) += receive->finished->left < send->started->entered;
    };
    matcher *matching = matcher_start(line, nullptr, observer);
    merge *stream = merge_start(line, nullptr, nullptr);
    while (const trace_event *event = merge_next(stream)) matcher_feed(matching, event, nullptr);
    counts = matcher_end(matching, nullptr);
    merge_end(stream);
  }

  std::mt19937 random{7};
  std::vector<FakeClock> clocks;
  clock_quality quality{};
  double error = 0;  // the most that a clock is off the first, at any time
  int early = 0;     // messages that arrive before they left
};

TEST_F(Clocks, AnOffsetAndADriftAreTakenOutToWithinTheStatedUncertainty) {
  start_nodes({clock_with(0, 0), clock_with(0.25, 50e-6)});
  talk({{0, 1}, {1, 0}});
  align();
  EXPECT_EQ(counts.messages, 2000U);
  EXPECT_EQ(early, 0);
  EXPECT_LE(error, quality.uncertainty);
  EXPECT_LT(quality.uncertainty, 3 * LATENCY);
  EXPECT_NEAR(quality.correction, 0.25 + 50e-6 * SECONDS, 1e-3);
}

TEST_F(Clocks, AWallClockThatIsHoursOffDoesNoHarm) {
  start_nodes({clock_with(0, 0), clock_with(-7200, -200e-6)});
  talk({{0, 1}, {1, 0}});
  align();
  EXPECT_EQ(early, 0);
  EXPECT_LT(error, 2 * LATENCY);
}

TEST_F(Clocks, ADriftThatChangesIsFollowed) {
  start_nodes({clock_with(0, 0), clock_with(0.01, 10e-6, 300e-6)});
  talk({{0, 1}, {1, 0}});
  align();
  EXPECT_EQ(early, 0);
  EXPECT_LE(error, quality.uncertainty);
  EXPECT_LT(quality.uncertainty, 3 * LATENCY);
}

TEST_F(Clocks, ARingThatTalksOneWayOnlyIsAligned) {
  start_nodes({clock_with(0, 0), clock_with(-0.02, 30e-6), clock_with(0.05, -40e-6),
               clock_with(0.01, 5e-6)});
  talk({{0, 1}, {1, 2}, {2, 3}, {3, 0}});
  align();
  EXPECT_EQ(early, 0);
  EXPECT_LE(error, quality.uncertainty);
  EXPECT_LT(quality.uncertainty, 10 * LATENCY);
}

TEST_F(Clocks, RandomNodesAndRoutesLeaveNoMessageEarly) {
  enum { NODES = 12 };
  std::uniform_real_distribution<> either_way(-1, 1);
  std::vector<FakeClock> chosen(NODES);
  for (auto &clock : chosen) {
    double offset = 0.1 * either_way(random), drift = 100e-6 * either_way(random);
    clock = clock_with(offset, drift, 50e-6 * either_way(random));
  }
  start_nodes(chosen);
  std::vector<std::pair<int, int>> routes;
  for (int node = 0; node < NODES; node++) {
    int other = (node + 1 + static_cast<int>(random() % (NODES - 1))) % NODES;
    routes.insert(routes.end(), {{node, (node + 1) % NODES}, {node, other}});
    if (node % 3) routes.emplace_back(other, node);
  }
  talk(routes, 300);
  align();
  EXPECT_EQ(early, 0);
  EXPECT_LE(error, quality.uncertainty);
  EXPECT_LT(quality.uncertainty, 20 * LATENCY);
}

TEST_F(Clocks, CollectivesAloneAlignThem) {
  start_nodes({clock_with(0, 0), clock_with(0.3, 20e-6), clock_with(-0.2, -20e-6)});
  for (int round = 0; round < 200; round++) {
    double time = (round + 0.5) * SECONDS / 200;
    for (int rank = 0; rank < 3; rank++)
      on(rank)
          .collective(OPERATION_ALLREDUCE, round)
          .call("MPI_Allreduce", time - (rank == round % 3 ? 0 : 0.01), time + LATENCY);
  }
  align();
  EXPECT_LE(error, quality.uncertainty);
  EXPECT_LT(quality.uncertainty, 3 * LATENCY);
}

TEST_F(Clocks, LateReceivesDoNotMoveClocksThatAreRight) {
  start_nodes({clock_with(0, 0), clock_with(0, 0)});
  message(0, 1, 10, 1e-4);
  message(1, 0, 20, 30);
  align();
  EXPECT_LT(error, 1e-8);
  EXPECT_NEAR(quality.uncertainty, 30, 1e-2);
}

TEST_F(Clocks, MessagesOneWayOnlyArePutInOrderAndLeaveTheUncertaintyOpen) {
  start_nodes({clock_with(0, 0), clock_with(-0.5, 0)});
  talk({{0, 1}}, 10);
  align();
  EXPECT_EQ(early, 0);
  EXPECT_LT(error, 2 * LATENCY);
  EXPECT_TRUE(std::isnan(analyse().trace.clock_uncertainty));
  EXPECT_THAT(warnings(), Contains(HasSubstr("only as right as their wall clocks")));
}

TEST_F(Clocks, AJumpThatCannotBeMendedIsReported) {
  start_nodes(
      {clock_with(0, 0), [](double time) { return at(1e5 + time + (time > 50.4) * 0.05); }});
  talk({{0, 1}, {1, 0}});
  EXPECT_GT(analyse().trace.clock_uncertainty, 1e-3);
  EXPECT_THAT(warnings(), Contains(HasSubstr("could not be fully aligned")));
}

TEST_F(Clocks, AWaitAcrossNodesHasItsTrueLength) {
  start_nodes({clock_with(0, 0), clock_with(1.5, 100e-6)});
  for (double time : {1, 2, 3}) message(time == 2, time != 2, time);
  on(1).receive(0).call("MPI_Recv", 40, 42 + LATENCY);
  on(0).send(1).call("MPI_Send", 42, 42 + 1e-7);
  for (double time : {97, 98, 99}) message(time == 98, time != 98, time);
  ASSERT_GE(analyse().waits.count, 1U);
  EXPECT_NEAR(model->waits.items[0].seconds, 2, 1e-3);
  EXPECT_EQ(model->trace.clocks, 2);
}

TEST_F(Clocks, NodeFilesOfOneBootShareTheirs) {
  start_nodes({clock_with(0, 0), clock_with(0, 0)});
  ranks[1].record.boot_id[5] = '0';
  message(0, 1, 1);
  EXPECT_EQ(analyse().trace.clocks, 1);
  EXPECT_EQ(model->trace.clock_uncertainty, 0);
}

}  // namespace

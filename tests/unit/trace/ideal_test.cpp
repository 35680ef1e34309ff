// The run on a network that takes no time.
#include "fake_trace.hpp"

namespace {

using testing::Contains;
using testing::Not;

class IdealTime : public FakeTrace {
 protected:
  double ideal() { return analyse().trace.ideal_seconds; }
  void everyone(collective_operation operation, const std::vector<double> &entered, double left,
                int root = RANK_NONE) {
    for (size_t rank = 0; rank < entered.size(); rank++)
      on(static_cast<int>(rank))
          .collective(operation, sequence_, root)
          .call("MPI_Collective", entered[rank], left);
    sequence_++;
  }

 private:
  uint64_t sequence_ = 0;
};

TEST_F(IdealTime, OfRanksThatTakeTurnsAtTheLongerWorkIsTheSumOfThat) {
  start(2, 4);
  everyone(OPERATION_BARRIER, {2, 1}, 2 + 1e-9);
  everyone(OPERATION_BARRIER, {3, 4 - 1e-9}, 4);
  EXPECT_NEAR(ideal(), 4, 1e-6);
  EXPECT_THAT(finding_kinds(), Not(Contains("network")));
}

TEST_F(IdealTime, OfAPipelineIsItsStagesOneAfterAnother) {
  start(3, 9);
  on(0).send(1).call("MPI_Send", 3, 3).call("MPI_Test", 3, 3);
  on(1).receive(0).call("MPI_Recv", 0, 3.1).send(2).call("MPI_Send", 6.1, 6.1);
  on(2).receive(1).call("MPI_Recv", 0, 6.2);
  everyone(OPERATION_BARRIER, {3, 6.1, 8.9}, 9);
  EXPECT_NEAR(ideal(), 3 + 3 + 2.7, 1e-6);
  EXPECT_THAT(finding_kinds(), Not(Contains("network")));
}

TEST_F(IdealTime, LeavesOutTheTimeThatMessagesTakeAndThatIsAFinding) {
  start(2, 10);
  for (int rank = 0; rank < 2; rank++)
    on(rank).send(1 - rank).receive(1 - rank).call("MPI_Sendrecv", 1, 9);
  EXPECT_NEAR(ideal(), 2, 1e-6);
  EXPECT_EQ(finding_kinds().at(0), "network");
  EXPECT_NEAR(model->findings.items[0].seconds, 8, 1e-6);
}

// Rank 1 did not wait for the second message, but would once the first takes no time.
TEST_F(IdealTime, MayFollowAnotherPathThanTheRunDid) {
  start(3, 10);
  on(0).send(1).call("MPI_Send", 1, 1).collective(OPERATION_BARRIER, 0).call("MPI_Barrier", 1, 10);
  on(2).send(1).call("MPI_Send", 4, 4).collective(OPERATION_BARRIER, 0).call("MPI_Barrier", 4, 10);
  on(1).receive(0).call("MPI_Recv", 1, 6).receive(2).call("MPI_Recv", 7, 7.5);
  on(1).collective(OPERATION_BARRIER, 0).call("MPI_Barrier", 9.5, 10);
  EXPECT_NEAR(ideal(), 4 + 2, 1e-6);
}

TEST_F(IdealTime, ASendThatWasHeldUpStillWaitsForItsReceive) {
  start(2, 10);
  on(0).send(1).call("MPI_Send", 1, 6);
  on(1).receive(0).call("MPI_Recv", 5, 10);
  EXPECT_NEAR(ideal(), 5 + 4, 1e-6);
}

TEST_F(IdealTime, ABroadcastWaitsOnlyForItsRootAndAReductionOnlyAtItsRoot) {
  start(2, 10);
  everyone(OPERATION_BCAST, {1, 3}, 4, 0);
  everyone(OPERATION_REDUCE, {8, 5}, 9, 1);
  EXPECT_NEAR(ideal(), 1 + 4 + 1, 1e-6);
}

TEST_F(IdealTime, LeavesOutTheWaitsForANonblockingCollective) {
  start(2, 10);
  for (int rank = 0; rank < 2; rank++) {
    on(rank).collective(OPERATION_ALLREDUCE, 0, RANK_NONE, 0, TRACE_ICOLLECTIVE);
    on(rank).call("MPI_Iallreduce", 1 + rank, 1 + rank);
    on(rank).done(on(rank).last_request()).call("MPI_Wait", 3, 9);
  }
  EXPECT_NEAR(ideal(), 3 + 1, 1e-6);
  EXPECT_EQ(finding_kinds().at(0), "network");
}

TEST_F(IdealTime, HasTheWorkBetweenAResetAndTheFirstCall) {
  start(2, 10);
  for (int rank = 0; rank < 2; rank++)
    ranks[rank].record.window_opened_at = ranks[rank].record.discarded_at = at(1);
  everyone(OPERATION_BARRIER, {2, 8}, 9);
  EXPECT_NEAR(ideal(), 7 + 1, 1e-6);
  EXPECT_NEAR(model->trace.path_seconds, 9, 1e-6);
}

TEST_F(IdealTime, KeepsTheTimeOfCallsThatAreNoMessages) {
  start(2, 10);
  everyone(OPERATION_CREATE, {1, 2}, 5);
  everyone(OPERATION_OTHER, {5, 5}, 9);
  EXPECT_NEAR(ideal(), 10, 1e-6);
}

TEST_F(IdealTime, IsNotGivenForATraceThatIsNotWhole) {
  start(2, 10);
  ranks[1].record.trace_stopped_at = at(9.5);
  everyone(OPERATION_BARRIER, {1, 1}, 9);
  EXPECT_EQ(ideal(), 0);
}

}  // namespace

#include "fake_trace.hpp"

namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Waits = FakeTrace;

TEST_F(Waits, ALateSenderCostsUntilTheSendIsEntered) {
  start(2, 10);
  on(0).send(1).call("MPI_Send", 3, 3.5);
  on(1).receive(0).call("MPI_Recv", 1, 4);
  analyse();
  EXPECT_THAT(waits(), ElementsAre("late_sender 2 s in MPI_Recv for 0 at MPI_Send"));
  EXPECT_TRUE(model->trace.waiting_is_measured);
  EXPECT_DOUBLE_EQ(model->ranks.items[1].waiting_seconds, 2);
  EXPECT_DOUBLE_EQ(model->ranks.items[1].transfer_seconds, 1);
}

TEST_F(Waits, AWaitallIsChargedOnceWithItsLatestSender) {
  start(3, 10);
  Request first = on(0).irecv(0.5, 1), second = on(0).irecv(0.6, 2);
  on(0).received(first, 1).received(second, 2).call("MPI_Waitall", 1, 6);
  on(1).send(0).call("MPI_Send", 5, 5.1);
  on(2).send(0).call("MPI_Send", 3, 3.1);
  analyse();
  EXPECT_THAT(waits(), ElementsAre("late_sender 4 s in MPI_Waitall for 1 at MPI_Send"));
}

TEST_F(Waits, OfRanksThatAreEquallyLateTheHighestIsTheCause) {
  start(4, 10);
  Request first = on(0).irecv(0.5, 1), second = on(0).irecv(0.6, 3), third = on(0).irecv(0.7, 2);
  on(0).received(first, 1).received(second, 3).received(third, 2).call("MPI_Waitall", 1, 4);
  for (int rank : {1, 2, 3}) on(rank).send(0).call("MPI_Send", 3, 3.1);
  for (int rank : {0, 1, 2, 3})
    on(rank).collective(OPERATION_BARRIER, 0).call("MPI_Barrier", rank % 3 ? 8 : 5, 9);
  analyse();
  EXPECT_THAT(waits(), ElementsAre("wait_at_collective 6 s in MPI_Barrier for 2 at MPI_Barrier",
                                   "late_sender 2 s in MPI_Waitall for 3 at MPI_Send"));
}

TEST_F(Waits, ATestNeverWaits) {
  start(2, 10);
  Request request = on(0).irecv(0.5, 1);
  on(0).received(request, 1).call("MPI_Test", 1, 3);
  on(1).send(0).call("MPI_Send", 2, 2.1);
  EXPECT_EQ(analyse().trace.matching.messages, 1U);
  EXPECT_THAT(waits(), IsEmpty());
}

TEST_F(Waits, ALateReceiverCountsOnlyWhileTheSenderIsBlocked) {
  start(2, 10);
  on(0).send(1).call("MPI_Send", 1, 1.1).send(1).call("MPI_Send", 2, 5.5);
  on(1).receive(0).call("MPI_Recv", 3, 3.1);
  Request request = on(1).irecv(5, 0);
  on(1).received(request, 0).call("MPI_Wait", 9, 9.1);
  analyse();
  EXPECT_THAT(waits(), ElementsAre("late_receiver 3 s in MPI_Send for 1 at MPI_Irecv"));
}

TEST_F(Waits, ALateReceiverHoldsUpTheWaitOfAnIsend) {
  start(2, 10);
  Request request = on(0).isend(1, 1);
  on(0).done(request).call("MPI_Wait", 2, 5.5);
  on(1).receive(0).call("MPI_Recv", 5, 5.6);
  analyse();
  EXPECT_THAT(waits(), ElementsAre("late_receiver 3 s in MPI_Wait for 1 at MPI_Recv"));
}

TEST_F(Waits, NoTimeOfASendrecvCountsTwice) {
  start(3, 10);
  on(0).send(1).receive(2).call("MPI_Sendrecv", 1, 6);
  on(1).receive(0).call("MPI_Recv", 5, 6);
  on(2).send(0).call("MPI_Send", 4, 4.5);
  analyse();
  EXPECT_THAT(waits(), ElementsAre("late_sender 3 s in MPI_Sendrecv for 2 at MPI_Send",
                                   "late_receiver 1 s in MPI_Sendrecv for 1 at MPI_Recv"));
}

TEST_F(Waits, ProbesWaitInPlaceOfTheirReceives) {
  start(2, 10);
  on(0).send(1).call("MPI_Send", 3, 3.1).send(1).call("MPI_Send", 5, 5.1);
  on(1).probed(0).call("MPI_Probe", 1, 3.2).receive(0).call("MPI_Recv", 3.3, 3.4);
  on(1).detail(TRACE_POST, 0, 0, 0, 0).call("MPI_Mprobe", 4, 5.2);
  on(1).received(on(1).last_request(), 0).call("MPI_Mrecv", 6, 6.1);
  EXPECT_EQ(analyse().trace.matching.messages, 2U);
  EXPECT_THAT(waits(), ElementsAre("late_sender 2 s in MPI_Probe for 0 at MPI_Send",
                                   "late_sender 1 s in MPI_Mprobe for 0 at MPI_Send"));
}

TEST_F(Waits, EachKindOfCollectiveHasItsOwnCulprit) {
  start(3, 40);
  const double entered[] = {1, 4, 2};
  for (int rank = 0; rank < 3; rank++) {
    on(rank).collective(OPERATION_ALLREDUCE, 0).call("MPI_Allreduce", entered[rank], 5);
    on(rank).collective(OPERATION_BCAST, 1, 2).call("MPI_Bcast", 10 + entered[rank], 15);
    on(rank).collective(OPERATION_REDUCE, 2, 2).call("MPI_Reduce", 20 + entered[rank], 25);
    on(rank).collective(OPERATION_NEIGHBOR, 3).call("MPI_Neighbor", 30 + entered[rank], 35);
  }
  EXPECT_EQ(analyse().trace.matching.collective_calls, 12U);
  EXPECT_THAT(waits(), ElementsAre("wait_at_collective 5 s in MPI_Allreduce for 1 at MPI_Allreduce",
                                   "early_reduce 2 s in MPI_Reduce for 1 at MPI_Reduce",
                                   "late_broadcast 1 s in MPI_Bcast for 2 at MPI_Bcast"));
  EXPECT_EQ(model->waits.items[0].ranks, 2);
}

TEST_F(Waits, NobodyWaitsForARankThatCameAfterItLeft) {
  start(3, 10);
  on(0).collective(OPERATION_ALLTOALLV, 0).call("MPI_Alltoallv", 1, 3);
  on(1).collective(OPERATION_ALLTOALLV, 0).call("MPI_Alltoallv", 2, 3);
  on(2).collective(OPERATION_ALLTOALLV, 0).call("MPI_Alltoallv", 8, 9);
  analyse();
  EXPECT_THAT(waits(),
              ElementsAre("wait_at_collective 1 s in MPI_Alltoallv for 1 at MPI_Alltoallv"));
}

TEST_F(Waits, ANonBlockingCollectiveWaitsFromItsWait) {
  start(2, 10);
  for (int rank = 0; rank < 2; rank++) {
    on(rank).collective(OPERATION_BARRIER, 0, RANK_NONE, 0, TRACE_ICOLLECTIVE);
    on(rank).call("MPI_Ibarrier", 1 + 4 * rank, 1.1 + 4 * rank);
    on(rank).done(on(rank).last_request()).call("MPI_Wait", 2 + 4 * rank, 7);
  }
  analyse();
  EXPECT_THAT(waits(), ElementsAre("wait_at_collective 3 s in MPI_Wait for 1 at MPI_Ibarrier"));
}

TEST_F(Waits, OnAnIntercommunicatorOnlyTheOtherGroupIsAwaited) {
  start(3, 10);
  add_communicator(2, {0, 1}, {2});
  const double entered[] = {1, 6, 2};
  for (int rank = 0; rank < 3; rank++)
    on(rank)
        .collective(OPERATION_BARRIER, 0, RANK_NONE, 1)
        .call("MPI_Barrier", entered[rank], 7, 1 + rank);
  analyse();
  EXPECT_THAT(waits(), ElementsAre("wait_at_collective 4 s in MPI_Barrier for 1 at MPI_Barrier",
                                   "wait_at_collective 1 s in MPI_Barrier for 2 at MPI_Barrier"));
}

TEST_F(Waits, ACollectiveWithAnUntracedMemberBlamesNobodyButALateRoot) {
  start(3, 10);
  ranks[2].record.flags = 0;
  for (int rank = 0; rank < 2; rank++) {
    on(rank).collective(OPERATION_BARRIER, 0).call("MPI_Barrier", 1 + rank, 4);
    on(rank).collective(OPERATION_BCAST, 1, 1).call("MPI_Bcast", 5 + rank, 7);
  }
  EXPECT_EQ(analyse().trace.matching.unmatched_collective_calls, 4U);
  EXPECT_THAT(waits(), ElementsAre("late_broadcast 1 s in MPI_Bcast for 1 at MPI_Bcast"));
  EXPECT_THAT(warnings(), Contains(HasSubstr("4 of the traced collective calls")));
  EXPECT_FALSE(model->trace.waiting_is_measured);
}

class CoupledWaits : public FakeTrace {
 protected:
  CoupledWaits() {
    start(3, 20);
    ranks[0].text(TEXT_COMPONENT, "atmosphere");
    ranks[1].text(TEXT_COMPONENT, "ocean");
    ranks[2].text(TEXT_COMPONENT, "ocean");
    uint32_t step = on(0).thread().region("step", 18).id;
    uint32_t guess = on(0).thread().region("stale", 1, step, NAME_UNCONFIRMED).id;
    uint32_t couple = on(0).thread().region("couple", 9, guess).id;
    on(0).enter(step, 1).receive(1).call("MPI_Recv", 1, 4);
    on(0).enter(guess, 5).enter(couple, 5).receive(2).call("MPI_Recv", 6, 13);
    on(0).leave(couple, 14).leave(guess, 14).leave(step, 19);
    on(1).send(0).call("MPI_Send", 3, 3.5);
    on(2).send(0).call("MPI_Send", 12, 12.5);
  }
};

TEST_F(CoupledWaits, AreSummedBySiteRegionAndComponent) {
  const trace_profile &trace = analyse().trace;
  ASSERT_THAT(waits(), ElementsAre("late_sender 8 s in MPI_Recv for 2 at MPI_Send"));
  EXPECT_DOUBLE_EQ(model->waits.items[0].cause_seconds, 6);
  EXPECT_STREQ(model->waits.items[0].region, "couple");
  ASSERT_EQ(trace.region_waits.count, 2U);
  const wait_profile &inner = trace.region_waits.items[0], &outer = trace.region_waits.items[1];
  EXPECT_THAT(std::vector<std::string>(inner.path.items, inner.path.items + inner.path.count),
              ElementsAre("step", "couple"));
  EXPECT_EQ(std::pair(inner.seconds, inner.cause_rank), std::pair(6.0, 2));
  EXPECT_EQ(std::pair(outer.seconds, outer.cause_rank), std::pair(2.0, 1));
  ASSERT_EQ(trace.component_waits.count, 1U);
  EXPECT_EQ(trace.component_waits.items[0].count, 2U);
}

TEST_F(CoupledWaits, AreToldInASentence) {
  analyse();
  std::vector<std::string> texts;
  VECTOR_EACH (found, model->findings) texts.emplace_back(found->text);
  EXPECT_THAT(texts, Contains(testing::MatchesRegex(
                         "atmosphere waits 8.00 s in MPI_Recv at .* for the send at .* on rank 2 "
                         "\\(ocean 1\\).*75.*")));
}

TEST_F(CoupledWaits, OfAServerAreNoFinding) {
  rank_list_add(&options.division.server_ranks, 0, 0);
  EXPECT_EQ(analyse().waits.count, 1U);
  EXPECT_THAT(finding_kinds(), testing::Not(Contains("late_sender")));
}

TEST_F(CoupledWaits, OfChosenRanksStillNameOthersAsCulprits) {
  rank_list_add(&options.ranks, 0, 0);
  analyse();
  EXPECT_THAT(waits(), ElementsAre("late_sender 8 s in MPI_Recv for 2 at MPI_Send"));
  options.ranks.items[0] = {1, 2};
  EXPECT_EQ(analyse().waits.count, 0U);
}

}  // namespace

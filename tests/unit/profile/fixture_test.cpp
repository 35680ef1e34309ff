// Runs that earlier versions recorded. The expected values follow from fixtures/ring.c.
#include "fake_run.hpp"

namespace {

using RecordedRun = FakeRun;

TEST_F(RecordedRun, OfFormatVersionOneIsStillRead) {
  path = FIXTURES "/mpitap-format-1";
  ASSERT_TRUE(read());
  EXPECT_TRUE(model->run.complete);
  EXPECT_STREQ(model->run.mpi, "MPICH 4.0.2");
  EXPECT_NEAR(model->run.seconds, 0.3, 0.03);

  std::map<std::string, uint64_t> calls;
  VECTOR_EACH (row, model->calls) calls[row->function] = row->total.calls;
  EXPECT_EQ(calls, (decltype(calls){{"MPI_Init", 2},
                                    {"MPI_Comm_rank", 2},
                                    {"MPI_Send", 3},
                                    {"MPI_Recv", 3},
                                    {"MPI_Barrier", 6},
                                    {"MPI_Finalize", 2}}));
  ASSERT_EQ(model->peers.count, 1U);
  EXPECT_EQ(model->peers.items[0].bytes, 3 * 10 * 4U);
  EXPECT_EQ(region("step/receive").calls, 3U);
  EXPECT_NEAR(region("step/receive").mpi_seconds, 0.3, 0.03);
  EXPECT_EQ(take(profile_rank_label(model, 1)), "1 (ice 0)");
  EXPECT_NEAR(model->coupling.cost, 0.5, 0.05);
  EXPECT_DOUBLE_EQ(model->throughput.simulated_seconds, 3 * 3600);

  ASSERT_GT(model->waits.count, 0U);
  EXPECT_STREQ(model->waits.items[0].kind, "late_sender");
  EXPECT_EQ(model->waits.items[0].count, 3U);
  EXPECT_NEAR(model->waits.items[0].seconds, 0.3, 0.03);
}

}  // namespace

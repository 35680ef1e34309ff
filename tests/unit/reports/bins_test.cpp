#include <random>

#include "tests/unit/profile/fake_run.hpp"

extern "C" {
#include "cli/analyse/bins.h"
}

namespace {

class Bins : public FakeRun {
 protected:
  std::vector<time_bin> times(size_t most) {
    time_bins bins = bin_rank_times(model, most);
    std::vector<time_bin> result(bins.items, bins.items + bins.count);
    free(bins.items);
    return result;
  }

  void send(int from, int to, uint64_t messages, uint64_t bytes) {
    peer_record &peer = ranks[from].main().peer(to, 0);
    peer.messages_sent = messages;
    peer.bytes_sent = bytes;
  }
};

std::string describe(const rank_bin &bin) {
  return std::string(bin.component) + " " + std::to_string(bin.first) + "-" +
         std::to_string(bin.last) + " x" + std::to_string(bin.count);
}

TEST_F(Bins, OneOddRankShowsBesideTheMeanOfItsBin) {
  for (int rank = 0; rank < 64; rank++)
    add_rank(10).main().calls("MPI_Recv", FUNCTION_RECEIVE, rank == 21 ? 0 : rank == 30 ? 9 : 6);
  analyse();
  std::vector<time_bin> bins = times(4);
  ASSERT_EQ(bins.size(), 4U);
  EXPECT_EQ(describe(bins[1].ranks), "model 16-31 x16");
  EXPECT_EQ(bins[1].most->rank, 21);
  EXPECT_EQ(bins[1].least->rank, 30);
  EXPECT_NEAR(bins[1].outside, (14 * 4 + 10 + 1) / 16.0, 1e-9);
  EXPECT_NEAR(bins[1].waiting, (14 * 6 + 9) / 16.0, 1e-9);
}

TEST_F(Bins, NoBinCrossesAComponentEvenIfRanksAlternate) {
  for (int rank = 0; rank < 17; rank++) add_rank(1, rank == 16 ? "io" : rank % 2 ? "oce" : "atm");
  analyse();
  std::vector<std::string> found;
  for (const time_bin &bin : times(6)) found.push_back(describe(bin.ranks));
  EXPECT_THAT(found, testing::ElementsAre("atm 0-6 x4", "atm 8-14 x4", "oce 1-7 x4", "oce 9-15 x4",
                                          "io 16-16 x1"));
}

TEST_F(Bins, MoreComponentsThanBinsShareThem) {
  for (int rank = 0; rank < 40; rank++) add_rank(1, "member" + std::to_string(rank));
  analyse();
  std::vector<time_bin> bins = times(8);
  ASSERT_EQ(bins.size(), 5U);
  EXPECT_EQ(describe(bins[4].ranks), "(several) 32-39 x8");
}

TEST_F(Bins, TrafficKeepsItsTotalAndItsBusiestPairs) {
  for (int rank = 0; rank < 100; rank++) add_rank(1);
  std::mt19937 random(7);
  uint64_t bytes = 0;
  for (int rank = 0; rank < 100; rank++) {
    uint64_t size = random() % 1000;
    send(rank, (rank + 1) % 100, 2, size);
    bytes += size;
  }
  send(70, 3, 1, 5000);
  send(71, 4, 9, 10);
  analyse();
  traffic_map map = bin_traffic(model, 8);
  ASSERT_EQ(map.bins.count, 7U);
  uint64_t total = 0;
  for (size_t cell = 0; cell < 49; cell++) total += map.cells[cell].bytes.total;
  EXPECT_EQ(total, bytes + 5010);
  const traffic_cell &cell = map.cells[70 / 16 * 7];
  EXPECT_THAT(cell.bytes, testing::FieldsAre(5010, 5000, 70, 3));
  EXPECT_THAT(cell.messages, testing::FieldsAre(10, 9, 71, 4));
  traffic_map_free(&map);
}

TEST_F(Bins, APeerWithNoRecordGetsABinOfItsOwn) {
  world_size = 9;
  add_rank(1);
  send(0, 8, 3, 0);
  analyse();
  traffic_map map = bin_traffic(model, 8);
  ASSERT_EQ(map.bins.count, 2U);
  EXPECT_EQ(describe(map.bins.items[1]), "(not in this report) 8-8 x1");
  EXPECT_THAT(map.cells[1].bytes, testing::FieldsAre(0, 0, 0, 8));
  EXPECT_EQ(map.cells[1].messages.total, 3U);
  traffic_map_free(&map);
}

TEST_F(Bins, SizesAddUpOverFunctions) {
  FakeThread &thread = add_rank(1).main();
  thread.sizes("MPI_Send", 0, 1, 0);
  thread.sizes("MPI_Send", 11, 2, 0);
  thread.sizes("MPI_Ssend", 11, 4, 0);
  thread.sizes("MPI_Ssend", 64, 8, 0);
  analyse();
  size_bin all[SIZE_BINS] = {}, one[SIZE_BINS] = {};
  bin_sizes(model, nullptr, all);
  bin_sizes(model, "MPI_Send", one);
  EXPECT_THAT((std::vector{all[0].calls, all[11].calls, all[64].calls, one[11].calls}),
              testing::ElementsAre(1, 6, 8, 2));
}

}  // namespace

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <random>

extern "C" {
#include "cli/analyse/site_pairs.h"
}

namespace {

using testing::UnorderedElementsAre;

// The call sites of one run.
struct Sites {
  Sites &add(const char *file, int line, const char *routine, uint64_t calls = 1,
             const char *function = "MPI_Send") {
    const std::string &position =
        texts.emplace_back(line ? file + (":" + std::to_string(line)) : file);
    site_profile &site = rows.emplace_back();
    site.function = function;
    site.place =
        &places.emplace_back(code_place{line ? file : nullptr, line, routine, position.c_str(), "",
                                        false, false, nullptr, 0, nullptr, false});
    site.total.calls = calls;
    site.ranks = 1;
    return *this;
  }

  std::deque<std::string> texts;
  std::deque<code_place> places;
  std::vector<site_profile> rows;
};

std::vector<std::string> pairs_of(Sites &before, Sites &after) {
  profile first{}, second{};
  first.sites = {before.rows.data(), before.rows.size(), 0};
  second.sites = {after.rows.data(), after.rows.size(), 0};
  site_pairs pairs = pair_sites(&first, &second);
  auto name = [](const site_profile *site) {
    return std::string(site ? site->place->position : "-");
  };
  std::vector<std::string> result;
  VECTOR_EACH (pair, pairs) result.push_back(name(pair->before) + " " + name(pair->after));
  free(pairs.items);
  return result;
}

TEST(SitePairs, ALineThatMovedOntoAnothersOldLineIsNotTakenForIt) {
  Sites before, after;
  before.add("a.c", 10, "f").add("a.c", 12, "f");
  after.add("a.c", 14, "f").add("a.c", 12, "f");
  EXPECT_THAT(pairs_of(before, after), UnorderedElementsAre("a.c:10 a.c:12", "a.c:12 a.c:14"));
}

TEST(SitePairs, ANewCallBetweenOldOnesIsToldByItsCount) {
  Sites before, after;
  before.add("a.c", 10, "f", 100).add("a.c", 11, "f", 7);
  after.add("a.c", 10, "f", 100).add("a.c", 11, "f", 3000).add("a.c", 12, "f", 7);
  EXPECT_THAT(pairs_of(before, after),
              UnorderedElementsAre("a.c:10 a.c:10", "- a.c:11", "a.c:11 a.c:12"));
}

TEST(SitePairs, OtherFunctionsRoutinesAndProgramsAreNeverPaired) {
  Sites before, after;
  for (Sites *both : {&before, &after})
    both->add("atm.c", 1, "main", 1, "MPI_Init").add("oce.c", 1, "main", 1, "MPI_Init");
  before.add("atm.c", 5, "main").add("x.c", 5, "f");
  after.add("oce.c", 5, "main").add("atm.c", 5, "main", 1, "MPI_Ssend").add("y.c", 5, "g");
  EXPECT_THAT(pairs_of(before, after),
              UnorderedElementsAre("atm.c:1 atm.c:1", "oce.c:1 oce.c:1", "atm.c:5 -", "x.c:5 -",
                                   "- oce.c:5", "- atm.c:5", "- y.c:5"));
}

TEST(SitePairs, ARenamedFileDirectoryOrRoutineIsFollowed) {
  Sites before, after;
  before.add("old.c", 1, "f").add("/one/b.c", 2, "old_name");
  after.add("new.c", 3, "f").add("/two/b.c", 4, "new_name");
  EXPECT_THAT(pairs_of(before, after),
              UnorderedElementsAre("old.c:1 new.c:3", "/one/b.c:2 /two/b.c:4"));
}

TEST(SitePairs, WithoutLinesOffsetsGiveTheOrder) {
  Sites before, after;
  before.add("lib.so+0x9", 0, nullptr).add("lib.so+0x10", 0, nullptr).add("x.so+0x9", 0, nullptr);
  after.add("lib.so+0x100", 0, nullptr).add("lib.so+0xf0", 0, nullptr);
  EXPECT_THAT(
      pairs_of(before, after),
      UnorderedElementsAre("lib.so+0x9 lib.so+0xf0", "lib.so+0x10 lib.so+0x100", "x.so+0x9 -"));
}

TEST(SitePairs, RandomEditsKeepEveryOldSite) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; round++) {
    Sites before, after;
    std::vector<std::string> expected;
    int old_line = 0, new_line = 0;
    for (int site = 0; site < 12; site++) {
      uint64_t calls = UINT64_C(1) << 3 * site;
      after.add("a.c", new_line += 1 + static_cast<int>(random() % 30), "f", calls);
      bool is_old = random() % 4;
      if (is_old) before.add("a.c", old_line += 1 + static_cast<int>(random() % 30), "f", calls);
      expected.push_back((is_old ? before.texts.back() : "-") + " " + after.texts.back());
    }
    std::shuffle(after.rows.begin(), after.rows.end(), random);
    ASSERT_THAT(pairs_of(before, after), testing::UnorderedElementsAreArray(expected)) << round;
  }
}

}  // namespace

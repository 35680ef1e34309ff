#include <random>
#include <set>

#include "fake_run.hpp"

extern "C" {
#include "cli/support/text.h"
#include "cli/support/units.h"
}

TEST(RankList, JoinsWhatTouchesOrOverlaps) {
  rank_list list{};
  ASSERT_TRUE(rank_list_parse(&list, "9, 4-7,0,5,8,12"));
  EXPECT_EQ(take(rank_list_text(&list, 0)), "0,4-9,12");
  EXPECT_EQ(take(rank_list_phrase(&list, 1)), "ranks 0 and 7 more");
  rank_list_free(&list);
}

TEST(RankList, RefusesWhatIsNoList) {
  for (const char *text : {"", ",", "1,", "-1", "3-2", "1-", "a", "1 2", "1-2-3", "99999999999"}) {
    rank_list list{};
    EXPECT_FALSE(rank_list_parse(&list, text)) << text;
    rank_list_free(&list);
  }
}

TEST(RankList, AgreesWithASet) {
  std::mt19937 random(1);
  rank_list list{};
  std::set<int> expected;
  for (int step = 0; step < 100; step++) {
    int first = random() % 300, last = first + random() % 5;
    rank_list_add(&list, first, last);
    for (int rank = first; rank <= last; rank++) expected.insert(rank);
    ASSERT_EQ(rank_list_size(&list), expected.size());
    for (int rank = 0; rank < 310; rank++)
      ASSERT_EQ(rank_list_contains(&list, rank), expected.count(rank) == 1);
  }
  rank_list_free(&list);
}

TEST(Table, NumbersKeysInOrderAndKeepsTheirValuesAsItGrows) {
  hash_table *entries = table_create(sizeof(int));
  const char *first = table_text(entries, "0");
  for (int i = 0; i < 5000; i++) {
    std::string key = std::to_string(i);
    *static_cast<int *>(table_at(entries, key.data(), key.size())) += i;
  }
  EXPECT_EQ(table_count(entries), 5000U);
  EXPECT_EQ(table_text(entries, "0"), first);
  EXPECT_EQ(table_find(entries, "4321", 4), 4321U);
  EXPECT_EQ(*static_cast<int *>(table_value(entries, 17)), 17);
  EXPECT_EQ(table_find(entries, "5000", 4), TABLE_ABSENT);
  table_destroy(entries);
}

TEST(Units, RoundIntoTheNextUnitRatherThanToFourDigits) {
  EXPECT_STREQ(human_seconds(0.99996).text, "1.00 s");
  EXPECT_STREQ(human_seconds(0.0125).text, "12.5 ms");
  EXPECT_STREQ(human_seconds(9000).text, "2.50 h");
  EXPECT_STREQ(human_seconds(NAN).text, "-");
  EXPECT_STREQ(human_bytes(1023).text, "1023 B");
  EXPECT_STREQ(human_bytes(1536 << 10).text, "1.50 MiB");
  EXPECT_STREQ(human_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
  EXPECT_STREQ(human_percent(1e-6).text, "<0.1%");
}

TEST(Text, ControlsAndStrayBytesAreSpeltOutAndTheRestIsKept) {
  EXPECT_EQ(take(text_for_terminal("a\033[2J\nß\xc2\x9b")), "a\\x1b[2J\\nß\\u009b");
  EXPECT_EQ(take(text_as_utf8("海\n\xff\xc0\x80\xed\xa0\x80\xe6")),
            "海\n\\xff\\xc0\\x80\\xed\\xa0\\x80\\xe6");
  EXPECT_EQ(text_width("海ßa"), 4);
  EXPECT_EQ(take(text_for_shell("it's here")), "'it'\\''s here'");
}

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "tests/unit/core/recording.hpp"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Regions = Recording;
using Counts = std::map<std::string, uint64_t>;

// Each `place` is another call site.
void Control(int level, const char *name, uintptr_t place, size_t length = PCONTROL_C_STRING) {
  pcontrol(level, name, length, reinterpret_cast<const void *>(0x1000 + 8 * place));
}

TEST_F(Regions, OneNameUnderTwoParentsIsTwoRegions) {
  Record([] {
    mpitap_timer_id inner = mpitap_timer("inner  ", 1);
    for (const char *outer : {"a", "b", "a"}) {
      mpitap_start(outer);
      mpitap_start_id(inner);
      mpitap_stop("inner");
      mpitap_stop(outer);
    }
  });
  EXPECT_EQ(RegionCalls(), (Counts{{"a", 2}, {"a/inner", 2}, {"b", 1}, {"b/inner", 1}}));
  EXPECT_THAT(Notes(), IsEmpty());
}

TEST_F(Regions, ABufferWhoseTextChangesNamesAnotherTimer) {
  Record([] {
    char name[32];
    for (const char *text : {"physics one", "physics two", "physics", "physics one"}) {
      mpitap_start(strcpy(name, text));
      mpitap_stop(name);
    }
  });
  EXPECT_EQ(RegionCalls(), (Counts{{"physics", 1}, {"physics one", 2}, {"physics two", 1}}));
}

TEST_F(Regions, RecursionIsCountedButDoesNotDeepenTheTree) {
  Record([] {
    for (int depth = 0; depth < 100; depth++) mpitap_start("walk");
    for (int depth = 0; depth < 100; depth++) mpitap_stop("walk");
    mpitap_start("after");
    mpitap_stop("after");
  });
  EXPECT_EQ(RegionCalls(), (Counts{{"after", 1}, {"walk", 100}}));
  EXPECT_THAT(Notes(), ElementsAre(HasSubstr("'walk'")));
}

TEST_F(Regions, CrossedTimersGetOneWarning) {
  Record([] {
    for (int step = 0; step < 3; step++) {
      mpitap_start("a");
      mpitap_start("b");
      mpitap_stop("a");
      mpitap_stop("b");
    }
  });
  EXPECT_EQ(RegionCalls(), (Counts{{"a", 3}, {"a/b", 3}}));
  EXPECT_THAT(Notes(), ElementsAre(HasSubstr("'b'")));
}

TEST_F(Regions, ATimerAboveTheLevelLeavesItsChildrenToItsParent) {
  RunAndDie([] {
    mpitap_set("level", "1");
    drive_start(0, 1);
    mpitap_timer_id fine = mpitap_timer("fine", 2), coarse = mpitap_timer("coarse", 1);
    mpitap_start_id(fine);
    mpitap_start_id(coarse);
    mpitap_stop_id(coarse);
    mpitap_stop_id(fine);
    drive_finish();
  });
  Read();
  EXPECT_EQ(RegionCalls(), (Counts{{"coarse", 1}}));
}

TEST_F(Regions, ElapsedStandsStillWhileRecordingIsOff) {
  Record([] {
    mpitap_timer_id timer = mpitap_timer("work", 0);
    mpitap_start_id(timer);
    usleep(20000);
    Control(0, nullptr, 0);
    double before = mpitap_elapsed(timer);
    usleep(50000);
    EXPECT_GE(before, 0.019);
    EXPECT_NEAR(mpitap_elapsed(timer), before, before / 100);
    drive_send(0, 1, 8);
  });
  EXPECT_EQ(Calls(), 0U);
  EXPECT_NE(Process().off_by, 0U);
}

TEST_F(Regions, ThreadsMaySwitchRecordingWhileOthersUseTimers) {
  Record([] {
    std::thread other([] {
      for (int step = 0; step < 20000; step++) {
        mpitap_start("step");
        mpitap_stop("step");
      }
    });
    for (int step = 0; step < 2000; step++) Control(step % 2, nullptr, 0);
    other.join();
  });
  for (const auto *region : All<region_record>(RECORD_REGION))
    EXPECT_LE(region->ticks, Process().window_closed_at - Process().window_opened_at);
  EXPECT_THAT(Notes(), IsEmpty());
}

TEST_F(Regions, APcontrolNameKeepsItsFirstPassOnceConfirmed) {
  Record([] {
    for (int step = 0; step < 3; step++) {
      Control(1, "outer", 0);
      Control(1, "inner   ", 1, 8);
      Control(-1, "inner", 2, 6);
      Control(-1, "outer", 3);
    }
  });
  EXPECT_EQ(RegionCalls(), (Counts{{"outer", 3}, {"outer/inner", 3}}));
}

TEST_F(Regions, AStaleCopyOfARealNameIsNotConfirmed) {
  Record([] {
    for (int step = 0; step < 3; step++) {
      Control(1, "real", 0);
      Control(1, "real", 1);
      Control(-1, "real", 2);
    }
  });
  EXPECT_EQ(RegionCalls(), (Counts{{"real", 3}, {"real/real?", 3}}));
  EXPECT_THAT(Notes(), IsEmpty());
}

TEST_F(Regions, ANameThatRunsIntoAnUnreadablePageIsNoName) {
  Record([] {
    size_t page = static_cast<size_t>(getpagesize());
    auto *text = static_cast<char *>(
        mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    memset(text, 'x', page);
    mprotect(text + page, page, PROT_NONE);
    Control(1, text + page - 4, 0);
    Control(1, text + page, 1);
    Control(1, text + page - 4, 2, 100);
    Control(1, text + page - 4, 3, 4);
    Control(-1, "xxxx", 4);
  });
  EXPECT_EQ(RegionCalls(), (Counts{{"xxxx", 1}}));
}

}  // namespace

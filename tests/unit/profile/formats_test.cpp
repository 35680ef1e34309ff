#include <algorithm>
#include <sstream>

#include "fake_run.hpp"

extern "C" {
#include "cli/formats/format.h"
#include "cli/formats/report.h"
#include "cli/support/text.h"
#include "cli/tables/report/tables.h"
}

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

namespace {

class Formats : public FakeRun {
 protected:
  std::string printed(void (*print)(FILE *, const profile *)) {
    text_builder text;
    print(text_begin(&text), &analyse());
    return take(text_end(&text));
  }

  std::string csv(const char *only = nullptr) {
    text_builder text;
    document report = report_document(&analyse());
    print_options options{};
    options.table = only;
    csv_format.print(text_begin(&text), &report, &options);
    return take(text_end(&text));
  }
};

TEST_F(Formats, TheSummaryLeadsWithTheAnswer) {
  add_rank(10).waits(1, 2);
  add_rank(10).waits(0, 6);
  EXPECT_THAT(
      printed(print_summary),
      testing::StartsWith("model ran for 10.0 s on 2 ranks, and spent 40.0% of that in MPI.\n"
                          "Parallel efficiency 60.0%: load balance 75.0%, communication 80.0%.\n"
                          "Most loaded: rank 0, 8.00 s outside MPI. Least: rank 1, 4.00 s.\n"));
}

TEST_F(Formats, TheSummaryFitsAScreenAndTheFullReportHasItAll) {
  for (int rank = 0; rank < 30; rank++) {
    FakeThread &thread = add_rank(100, "/bin/part" + std::to_string(rank)).waits(0, rank).main();
    for (code_frame i = 1; i <= 30; i++) {
      thread.calls("MPI_Function" + std::to_string(i), FUNCTION_OTHER, 1.0 / i, 1, {i});
      thread.region("region" + std::to_string(i), 1.0 / i);
    }
  }
  std::istringstream summary(printed(print_summary));
  int lines = 0;
  for (std::string line; std::getline(summary, line); lines++) EXPECT_LE(line.size(), 100U) << line;
  EXPECT_LE(lines, 40);
  EXPECT_THAT(summary.str(), AllOf(HasSubstr("MPI_Function1\n"), Not(HasSubstr("MPI_Function30"))));
  EXPECT_THAT(printed(print_full_report),
              AllOf(HasSubstr("MPI_Function30"), HasSubstr("part29: region30")));
}

TEST_F(Formats, EveryTextAndTheCsvGiveTheEstimatedCost) {
  add_rank(10).record.own_ticks = ticks(0.25);
  auto unwrapped = [](std::string text) {
    std::replace(text.begin(), text.end(), '\n', ' ');
    return text;
  };
  EXPECT_THAT(unwrapped(printed(print_summary)), HasSubstr("estimated cost: 2.5%"));
  EXPECT_THAT(unwrapped(printed(print_full_report)), HasSubstr("estimated cost: 2.5%"));
  EXPECT_THAT(csv("run"), AllOf(HasSubstr(",cost_share,"), HasSubstr(",0.025,")));
}

TEST_F(Formats, ACoupledJobsRanksHaveTheirPlacesInEveryColumnAndWarning) {
  add_rank(10, "/bin/atm");
  add_rank(10, "/bin/oce").waits(0, 2).main().region("step", 1);
  add_rank(10, "/bin/oce").waits(0, 5).main().region("step", 3);
  add_rank(10, "/bin/oce").kill();
  EXPECT_THAT(printed(print_full_report),
              AllOf(HasSubstr("1.00 s  1 (oce 0)  3.00 s  2 (oce 1)"),
                    HasSubstr("5.00 s  2 (oce 1)      2      2      0 s  MPI_Recv")));
  EXPECT_THAT(warnings(), testing::Contains(testing::EndsWith("(rank 3: oce 2)")));
}

TEST_F(Formats, PeopleSeeInitLastAndProgramsSeeTheLongestFirst) {
  FakeThread &thread = add_rank(10).main();
  thread.calls("MPI_Init", FUNCTION_INIT, 5, 1, {1});
  thread.calls("MPI_Bcast", FUNCTION_COLLECTIVE, 1, 1, {2});
  std::string text = printed(print_full_report), sheet = csv("calls");
  EXPECT_LT(text.rfind("MPI_Bcast"), text.rfind("MPI_Init"));
  EXPECT_LT(text.find("MPI_Bcast"), text.find("MPI_Init"));
  EXPECT_LT(sheet.find("MPI_Init"), sheet.find("MPI_Bcast"));
  EXPECT_THAT(printed(print_summary), Not(HasSubstr("MPI_Init")));
}

TEST_F(Formats, ASummaryShowsNoRegionWithoutItsParent) {
  // One rank's long pass gives `rare` a greater mean than its parent, which no summary reaches.
  for (int rank = 0; rank < 30; rank++) {
    FakeThread &thread = add_rank(100).main();
    for (int i = 0; i < 20; i++) thread.region("usual" + std::to_string(i), 2);
    uint32_t parent = thread.region("parent", rank ? 0.001 : 30).id;
    if (!rank) thread.region("rare", 30, parent);
  }
  EXPECT_THAT(printed(print_summary),
              AllOf(HasSubstr("Region (12 of 22)"), Not(HasSubstr("  rare\n"))));
  EXPECT_THAT(printed(print_full_report), HasSubstr("    rare\n"));
}

TEST_F(Formats, ARankThatDiedInInitPrintsNoNan) {
  add_rank(1).kill().record.window_opened_at = 0;
  EXPECT_THAT(printed(print_full_report), AllOf(HasSubstr("died"), Not(HasSubstr("nan"))));
  EXPECT_THAT(csv(), Not(HasSubstr("nan")));
}

TEST_F(Formats, CsvQuotesNamesAndDefusesFormulas) {
  add_rank(1).main().region("=sum(\"a\",\nb)", 0.5);
  EXPECT_THAT(csv("regions"), HasSubstr("\n\"'=sum(\"\"a\"\",\nb)\","));
}

TEST_F(Formats, CsvHasTheSameColumnsWhateverTheRunHolds) {
  auto header = [&] {
    std::string text = csv();
    return text.substr(0, text.find('\n'));
  };
  add_rank(1);
  std::string bare = header();
  ranks[0].waits(0, 1).main().region("step", 1);
  EXPECT_EQ(header(), bare);
  EXPECT_THAT(bare, HasSubstr("self_seconds"));
}

}  // namespace

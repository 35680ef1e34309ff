#include <gtest/gtest.h>

#include <climits>
#include <optional>

extern "C" {
#include "core/base/settings.h"
}

namespace {

std::optional<double> Parse(setting_id id, const char *text) {
  double value;
  return setting_parse(id, text, &value) ? std::optional(value) : std::nullopt;
}

TEST(Settings, EveryDefaultIsValid) {
  for (int id = 0; id < SETTING_COUNT; id++)
    EXPECT_TRUE(Parse(setting_id(id), setting_table[id].fallback)) << setting_table[id].name;
}

TEST(Settings, ValuesIgnoreCaseAndOuterBlanks) {
  for (const char *text : {"1", "ON", " yes ", "True\n"}) EXPECT_EQ(Parse(SETTING_TRACE, text), 1);
  for (const char *text : {"0", "Off", "NO", "\tfalse"}) EXPECT_EQ(Parse(SETTING_TRACE, text), 0);
  EXPECT_EQ(Parse(SETTING_PCONTROL, " MPIP"), DIALECT_MPIP);
  EXPECT_EQ(Parse(SETTING_LEVEL, "All"), INT_MAX);
}

TEST(Settings, SizesAndSecondsTakeUnits) {
  EXPECT_EQ(Parse(SETTING_TRACE_LIMIT, "20G"), 20.0 * 1024 * 1024 * 1024);
  EXPECT_EQ(Parse(SETTING_TRACE_LIMIT, "1.5 kib"), 1536);
  EXPECT_EQ(Parse(SETTING_FLUSH, "0.25s"), 0.25);
}

TEST(Settings, BadValuesAreRefused) {
  for (const char *text : {"", "2", "onn", "o n"}) EXPECT_FALSE(Parse(SETTING_TRACE, text)) << text;
  for (const char *text : {"0", "33", "-1", "1.5", "2x"})
    EXPECT_FALSE(Parse(SETTING_CALLERS, text)) << text;
  for (const char *text : {"0", "0,5", "nan", "5m"})
    EXPECT_FALSE(Parse(SETTING_FLUSH, text)) << text;
}

TEST(Settings, AMisspeltVariableIsStrayAndHasANearestName) {
  EXPECT_TRUE(setting_is_stray("MPITAP_TRACELIMIT=1G"));
  EXPECT_FALSE(setting_is_stray("MPITAP_TRACE_LIMIT=1G"));
  EXPECT_FALSE(setting_is_stray("PATH=/bin"));
  EXPECT_EQ(setting_nearest("MPITAP_TRACELIMIT=1G"), SETTING_TRACE_LIMIT);
  EXPECT_EQ(setting_find("Trace-Limit"), SETTING_TRACE_LIMIT);
}

}  // namespace

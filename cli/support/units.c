#include "cli/support/units.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static const human no_figure = {"-"};

/* Three significant digits, for a value from 1 to 1000. */
static human with_unit(double value, const char *unit) {
  human result;
  int decimals = (fabs(value) < 99.95) + (fabs(value) < 9.995);
  snprintf(result.text, sizeof result.text, "%.*f %s", decimals, value, unit);
  return result;
}

human human_seconds(double seconds) {
  double size = fabs(seconds);
  if (isnan(seconds)) return no_figure;
  if (size < 0.5e-9) return (human){"0 s"};
  if (size < 999.5e-9) return with_unit(seconds * 1e9, "ns");
  if (size < 999.5e-6) return with_unit(seconds * 1e6, "us");
  if (size < 999.5e-3) return with_unit(seconds * 1e3, "ms");
  if (size < 600) return with_unit(seconds, "s");
  if (size < 7200) return with_unit(seconds / 60, "min");
  return with_unit(seconds / 3600, "h");
}

human human_bytes(double bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  int unit = 0;
  for (; fabs(bytes) >= 1023.5 && unit < 6; unit++) bytes /= 1024;
  if (unit > 0 && bytes != floor(bytes)) return with_unit(bytes, units[unit]);
  human result;
  snprintf(result.text, sizeof result.text, "%.0f %s", bytes, units[unit]);
  return result;
}

/* A large run has millions of rows of counts, and printf would take most of their time. */
static human digits_of(uint64_t count, bool grouped) {
  char reversed[sizeof(human)];
  size_t length = 0;
  do {
    if (grouped && length % 4 == 3) reversed[length++] = ',';
    reversed[length++] = (char)('0' + count % 10);
  } while (count /= 10);
  human result = {""};
  for (char *end = result.text; length > 0;) *end++ = reversed[--length];
  return result;
}

human human_count(uint64_t count) { return digits_of(count, true); }
human plain_count(uint64_t count) { return digits_of(count, false); }

human human_percent(double share) {
  if (isnan(share)) return no_figure;
  if (share > 0 && share < 0.0005) return (human){"<0.1%"};
  human result;
  snprintf(result.text, sizeof result.text, "%.1f%%", share * 100);
  return result;
}

human human_number(double value) {
  if (isnan(value)) return no_figure;
  if (value >= 999.5 && value < 1e15) return human_count((uint64_t)llround(value));
  human result;
  snprintf(result.text, sizeof result.text, "%.3g", value);
  return result;
}

human human_change(double value, human (*spell)(double)) {
  human result, size = spell(fabs(value));
  if (isnan(value) || !strcmp(size.text, spell(0).text) || size.text[0] == '<') return size;
  snprintf(result.text, sizeof result.text, "%c%.30s", value < 0 ? '-' : '+', size.text);
  return result;
}

static human date_as(const char *format, struct tm *(*split)(const time_t *, struct tm *),
                     int64_t wall_ns) {
  human result;
  struct tm parts;
  time_t seconds = wall_ns / 1000000000;
  strftime(result.text, sizeof result.text, format, split(&seconds, &parts));
  return result;
}

human human_date(int64_t wall_ns) { return date_as("%F %T", localtime_r, wall_ns); }
human iso_date(int64_t wall_ns) { return date_as("%FT%TZ", gmtime_r, wall_ns); }

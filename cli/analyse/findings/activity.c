#include "cli/analyse/findings/activity.h"

#include <string.h>

#include "cli/support/text.h"
#include "cli/support/units.h"

bool is_file_library(const char *path) {
  static const char *const starts[] = {"libc.",     "libc-",     "libgfortran", "libquadmath",
                                       "libifcore", "libflang",  "libnvf",      "libstdc++",
                                       "libhdf",    "libnetcdf", "libpnetcdf",  "libeccodes",
                                       "libz.",     "libzstd",   "libsz.",      "libaec"};
  for (size_t i = 0; path && i < COUNT_OF(starts); i++) {
    if (!strncmp(base_name(path), starts[i], strlen(starts[i]))) return true;
  }
  return false;
}

/* Formatting and copying are CPU time, so a rank that writes need not be blocked. A rank that
 * computes also writes a little, so the bytes alone decide only if they come fast. */
static bool is_using_files(const extra_time *extra, double bytes) {
  static const double slow_disk = 1 << 20, formatted = 8 << 20, fast_disk = 200 << 20;
  double seconds = fmax(0, extra->parts.computing) + fmax(0, extra->parts.blocked);
  double rate = ratio(bytes, seconds), in_libraries = extra->file_library_seconds;
  if (bytes < slow_disk / 4 || !(rate >= slow_disk)) return false;
  if (fmax(0, extra->parts.blocked) + fmax(0, in_libraries) >= seconds / 2) return true;
  return rate >= (isnan(in_libraries) ? formatted : fast_disk);
}

static const char *where(profile *model, const char *routine, const char *region) {
  if (routine && region && strcmp(routine, region) != 0)
    return profile_text(model, ", mostly in %s, within %s", routine, region);
  return routine || region ? profile_text(model, ", mostly in %s", routine ? routine : region) : "";
}

activity describe_activity(profile *model, const extra_time *extra) {
  const outside_parts *parts = &extra->parts;
  const char *in_region = where(model, NULL, extra->region);
  bool writes = extra->bytes_written >= extra->bytes_read;
  double bytes = writes ? extra->bytes_written : extra->bytes_read;
  if (parts->queued > fmax(0, parts->computing) + fmax(0, parts->blocked))
    return (activity){"is queued for a core", ", as something else runs there"};
  if (is_using_files(extra, bytes))
    return (activity){writes ? "is writing" : "is reading",
                      profile_text(model, " (%s more)%s", human_bytes(bytes).text, in_region)};
  if (parts->blocked > parts->computing)
    return (activity){"is blocked", profile_text(model, " (files, sleep or locks)%s", in_region)};
  return (activity){"computes", where(model, extra->routine, extra->region)};
}

/* Numbers for people. The result is a value, so use it in place: printf("%s", human_bytes(n).text)
 */
#ifndef MPITAP_CLI_SUPPORT_UNITS_H
#define MPITAP_CLI_SUPPORT_UNITS_H

#include <stdint.h>

typedef struct human {
  char text[32];
} human;

human human_seconds(double seconds); /* 0 s, 850 ns, 1.25 ms, 12.5 s, 14.2 min, 3.10 h */
human human_bytes(double bytes);     /* 64 B, 1 KiB, 1.50 MiB */
human human_count(uint64_t count);   /* 1,234,567 */
human plain_count(uint64_t count);   /* 1234567 */
human human_percent(double share);   /* of 0.125: 12.5% */
human human_number(double value);    /* three digits or more: 0.0123, 23.7, 1,234 */
human human_date(int64_t wall_ns);   /* local time: 2024-03-01 14:05:09 */
human iso_date(int64_t wall_ns);     /* 2024-03-01T13:05:09Z */

/* A value as `spell` gives it, with its sign unless it comes to nothing: +1.25 ms, -12.5%, 0 s. */
human human_change(double value, human (*spell)(double));

#endif

/* What the three programs agree on; ocean.f90 repeats it. Each model rank sends a field to the
 * coupler once a day, and gets one back. */
#ifndef COUPLING_H
#define COUPLING_H

enum role { OCEAN, ATMOSPHERE, COUPLER };
enum { DAYS = 10, CELLS = 1000, SECONDS_PER_DAY = 86400 };

#endif

/* Ends the set-up by MPITAP_SETUP_UNTIL, for a program that does not call mpitap_setup_done. */
#ifndef MPITAP_CORE_PROFILE_SETUP_UNTIL_H
#define MPITAP_CORE_PROFILE_SETUP_UNTIL_H

#include "core/profile/timers.h"

/* Call the first once the window is open, and the second before a region opens for the first time.
 */
void setup_until_start(void);
void setup_until_note(const timer *opening);

#endif

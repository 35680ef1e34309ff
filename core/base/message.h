/* The recorder's lines on standard error. Each starts with "mpitap: " and is one write, which
 * leaves the program's stdio buffers alone. */
#ifndef MPITAP_CORE_BASE_MESSAGE_H
#define MPITAP_CORE_BASE_MESSAGE_H

#include <stdbool.h>

#include "core/base/compiler.h"

void say(const char *format, ...) PRINTF(1);

/* True for the first rank of this launch on this node to claim `topic`, for as long as it lives. */
bool claim_topic(const char *topic);

/* Says it only if it can claim `topic`. */
void say_once(const char *topic, const char *format, ...) PRINTF(2);

#endif

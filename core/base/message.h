/* The recorder's lines on standard error. Each starts with "mpitap: " and is one write, which
 * leaves the program's stdio buffers alone. */
#ifndef MPITAP_CORE_BASE_MESSAGE_H
#define MPITAP_CORE_BASE_MESSAGE_H

#include "core/base/compiler.h"

void say(const char *format, ...) PRINTF(1);

/* Says it only if no other rank of this launch on this node has spoken on `topic`. */
void say_once(const char *topic, const char *format, ...) PRINTF(2);

#endif

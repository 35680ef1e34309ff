/* The settings in force in this process: the environment's, then those given to mpitap_set. */
#ifndef MPITAP_CORE_BASE_CONFIG_H
#define MPITAP_CORE_BASE_CONFIG_H

#include <stdint.h>

#include "core/base/compiler.h"
#include "core/base/settings.h"

/* Reads the environment, and warns of bad values and unknown variables. */
void config_load(void);

/* False, after a warning, if the value is bad. `origin` is the name as the user wrote it. */
bool config_set(setting_id id, const char *text, const char *origin);

double config_number(setting_id id);
const char *config_text(setting_id id);

/* The whole part of each number, for hot paths and for choices. */
extern HIDDEN int64_t config_integers[SETTING_COUNT];
INLINE int64_t config_integer(setting_id id) { return PEEK(config_integers[id]); }

#endif

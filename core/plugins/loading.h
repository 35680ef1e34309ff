/* Finds plugins and opens their files. One that does not load is reported, and left out. */
#ifndef MPITAP_CORE_PLUGINS_LOADING_H
#define MPITAP_CORE_PLUGINS_LOADING_H

/* Adds the plugin that is compiled into the program, and those that the setting names. It does
 * nothing unless the setting has changed since the last call. */
void plugins_load_configured(void);

#endif

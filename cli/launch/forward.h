/* Makes the launchers take the library and the settings to ranks on other nodes. */
#ifndef MPITAP_CLI_LAUNCH_FORWARD_H
#define MPITAP_CLI_LAUNCH_FORWARD_H

#include "cli/launch/programs.h"

/* Arranges that for the variables in `loader` and every MPITAP_ variable. It works through the
 * environment, which also reaches a launcher inside a script. Returns the command to start, ended
 * by NULL: it differs only where its own options would have dropped the variables. */
text_list forward_variables(char **command, const command_facts *facts, const text_list *loader);

#endif

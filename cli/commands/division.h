/* The options that divide a job after its run. Both read into a component_options. */
#ifndef MPITAP_CLI_COMMANDS_DIVISION_H
#define MPITAP_CLI_COMMANDS_DIVISION_H

#include "cli/support/options.h"

option_reader read_components; /* atm=0-47,oce=48-63 */
option_reader read_servers;    /* names of components, or ranks */

#endif

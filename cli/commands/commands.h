/* The commands. Each gets the arguments from its own name on, and returns the exit status. */
#ifndef MPITAP_CLI_COMMANDS_COMMANDS_H
#define MPITAP_CLI_COMMANDS_COMMANDS_H

int run_command(int argc, char **argv);
int exec_command(int argc, char **argv);
int report_command(int argc, char **argv);
int status_command(int argc, char **argv);
int diff_command(int argc, char **argv);
int pack_command(int argc, char **argv);
int export_command(int argc, char **argv);
int list_command(int argc, char **argv);
int info_command(int argc, char **argv);

#endif

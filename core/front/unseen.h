/* Notices the ways in which a program calls MPI past the front, and tells the user. Nothing is said
 * until that MPI has started, since a program may open one and never use it. */
#ifndef MPITAP_CORE_FRONT_UNSEEN_H
#define MPITAP_CORE_FRONT_UNSEEN_H

/* The program is about to open this library with RTLD_DEEPBIND. */
void unseen_note_deep_binding(const char *library);

/* Looks whether those that it has opened since use MPI. Calls nothing if there are none. */
void unseen_check_deep_bindings(void);

/* The program has asked a library's handle for a wrapped function, and will get `address`. */
void unseen_note_lookup(const char *name, const void *address);

/* Says what has been noted and is due, on standard error and in the report. */
void unseen_tell(void);

/* At the exit: says so if MPI has run, and an object before the front has kept all its calls. */
void unseen_check_tool_in_front(void);

#endif

/* The numbers that the assembly and the C of the front share. */
#ifndef MPITAP_CORE_FRONT_LAYOUT_H
#define MPITAP_CORE_FRONT_LAYOUT_H

/* Each exported name is a stub of this many bytes. After its code come the distance to the text of
 * its name, in four bytes, and its kind, in one. */
#define STUB_SIZE 32
#define STUB_NAME 27
#define STUB_KIND 31

#define KIND_MPI 0     /* goes to the recorder if it would have reached an MPI */
#define KIND_TIMER 1   /* goes to the recorder if an MPI is loaded, and needs no other definition */
#define KIND_HOOK 2    /* like a timer call, unless another tool defines it */
#define KIND_ADOPTED 3 /* another library's timer, which the recorder wraps if an MPI is loaded */
#define KIND_DLOPEN 4  /* these two are watched, and always passed on */
#define KIND_DLSYM 5

/* The size of a slot and the offsets of the members that assembly reads; see slots.h. */
#define SLOT_SIZE 16
#define SLOT_ROUTES 8
#define ROUTE_START 8
#define ROUTE_SIZE 16
#define ROUTE_TARGET 24

#endif

/* The names that the front exports. Each jumps to the target in its slot. A jump keeps the return
 * address and the arguments, so it needs no prototype, and the target sees the real caller.
 *
 * An empty slot leads to `find_target`, which tries the slot's routes and then asks front_route.
 * Slots start as zeros, so that they cost a process nothing until it uses them. */
#include "core/front/layout.h"

#if defined(__x86_64__)
#include "core/front/x86_64.inc"
#else
#include "core/front/aarch64.inc"
#endif

  .set count, 0

.macro STUB name, kind, text
  .globl \name
  .type \name, %function
\name:
  JUMP_THROUGH front_slots+SLOT_SIZE*count
  .org \name + STUB_NAME
  .4byte .Lname\@ - .
  .byte \kind
  .pushsection .rodata
.Lname\@:
  .ifb \text
  .asciz "\name"
  .else
  .asciz "\text"
  .endif
  .popsection
  .size \name, STUB_SIZE
  .set count, count + 1
.endm

/* The loader binds calls to this version of a name, but neither the linker nor dlsym finds it. So a
 * program that is linked with the front still gets the library itself from an archive. */
.macro ADOPTED name
  STUB adopted_\name, KIND_ADOPTED, \name
  .symver adopted_\name, \name\()@MPITAP_ADOPTED
.endm

.macro LABEL name
  .globl \name
  .hidden \name
\name:
.endm

  .text
  .balign 64
  .cfi_startproc
LABEL front_stubs
  STUB dlopen, KIND_DLOPEN
  STUB dlsym, KIND_DLSYM
#include "front_names.inc"
LABEL front_stubs_end
  .cfi_endproc

  .bss
  .balign 64
LABEL front_slots
  .skip SLOT_SIZE * count

  .section .note.GNU-stack, "", %progbits

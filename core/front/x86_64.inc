/* The jumps of stubs.S for x86-64. No call passes anything in r10 or r11. */
#include <cet.h>

.macro JUMP_THROUGH slot
  _CET_ENDBR
  lea \slot(%rip), %r11
  mov (%r11), %r10
  test %r10, %r10
  jz find_target
  jmp *%r10
.endm

/* Does `operation` to each register that may hold an argument, and its place on the stack. */
.macro EACH_ARGUMENT operation
  .set offset, 0
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
    \operation mov, %\register, offset(%rsp)
    .set offset, offset + 8
  .endr
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    \operation movups, %xmm\number, offset(%rsp)
    .set offset, offset + 16
  .endr
.endm

.macro SAVE move, register, place
  \move \register, \place
.endm

.macro RESTORE move, register, place
  \move \place, \register
.endm

  .text
  .type find_target, %function
find_target: /* r11 is the slot */
  .cfi_startproc
  mov SLOT_ROUTES(%r11), %r10
  mov %rax, -8(%rsp)
  jmp 2f
1:
  mov (%r10), %r10
2:
  test %r10, %r10
  jz 3f
  mov (%rsp), %rax
  sub ROUTE_START(%r10), %rax
  cmp ROUTE_SIZE(%r10), %rax
  jae 1b
  mov -8(%rsp), %rax
  jmp *ROUTE_TARGET(%r10)
3:
  mov -8(%rsp), %rax
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  sub $192, %rsp
  and $-16, %rsp
  EACH_ARGUMENT SAVE
  mov %r11, %rdi
  mov 8(%rbp), %rsi
  mov %rsp, %rdx
  call front_route
  mov %rax, %r11
  EACH_ARGUMENT RESTORE
  leave
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
  jmp *%r11
  .cfi_endproc
  .size find_target, . - find_target

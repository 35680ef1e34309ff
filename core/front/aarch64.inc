/* The jumps of stubs.S for 64-bit Arm. No call passes anything in x9, x10, x16 or x17. */

.macro JUMP_THROUGH slot
  adrp x16, \slot
  add x16, x16, :lo12:\slot
  ldar x17, [x16]
  cbz x17, find_target
  br x17
.endm

/* Stores or loads each register that may hold an argument. x8 points to a large result. */
.macro EACH_ARGUMENT move
  \move x0, x1, [sp, 16]
  \move x2, x3, [sp, 32]
  \move x4, x5, [sp, 48]
  \move x6, x7, [sp, 64]
  \move x8, x9, [sp, 80]
  \move q0, q1, [sp, 96]
  \move q2, q3, [sp, 128]
  \move q4, q5, [sp, 160]
  \move q6, q7, [sp, 192]
.endm

  .text
  .balign 4
  .type find_target, %function
find_target: /* x16 is the slot */
  .cfi_startproc
  add x17, x16, SLOT_ROUTES
1:
  ldar x17, [x17]
  cbz x17, 2f
  ldr x9, [x17, ROUTE_START]
  ldr x10, [x17, ROUTE_SIZE]
  sub x9, x30, x9
  cmp x9, x10
  b.hs 1b
  ldr x17, [x17, ROUTE_TARGET]
  br x17
2:
  stp x29, x30, [sp, -224]!
  .cfi_def_cfa_offset 224
  .cfi_offset x29, -224
  .cfi_offset x30, -216
  mov x29, sp
  EACH_ARGUMENT stp
  mov x0, x16
  mov x1, x30
  add x2, sp, 16
  bl front_route
  mov x17, x0
  EACH_ARGUMENT ldp
  ldp x29, x30, [sp], 224
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  br x17
  .cfi_endproc
  .size find_target, . - find_target

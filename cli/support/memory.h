/* Allocation that cannot fail: without memory the command says so and exits. Release with free. */
#ifndef MPITAP_CLI_SUPPORT_MEMORY_H
#define MPITAP_CLI_SUPPORT_MEMORY_H

#include <stdarg.h>
#include <stdlib.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void out_of_memory(void) __attribute__((noreturn));
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull)); /* zeroed */
void *reallocate(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
char *copy_text(const char *text) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *format_text_list(const char *format, va_list arguments) __attribute__((returns_nonnull));

/* Frees each argument, in their order. */
#define FREE_ALL(...) free_each((void *[]){__VA_ARGS__}, COUNT_OF(((void *[]){__VA_ARGS__})))
static inline void free_each(void *const *pointers, size_t count) {
  for (size_t i = 0; i < count; i++) free(pointers[i]);
}

/* A growing array, which starts as all zero. The macros evaluate `vector` more than once, and
 * growth moves the items. */
#define VECTOR(type)        \
  struct {                  \
    type *items;            \
    size_t count, capacity; \
  }

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may well be pointers. */
#define VECTOR_RESERVE(vector, needed)                                                           \
  ((needed) > (vector).capacity                                                                  \
       ? (void)((vector).items = (__typeof__((vector).items))vector_grow(                        \
                    (void *)(vector).items, &(vector).capacity, needed, sizeof *(vector).items)) \
       : (void)0)

#define VECTOR_SORT(vector, compare)                                                    \
  ((vector).count > 1                                                                   \
       ? qsort((void *)(vector).items, (vector).count, sizeof *(vector).items, compare) \
       : (void)0)
/* NOLINTEND(bugprone-sizeof-expression) */

/* Adds an item, and gives its address. It is zero unless `count` has been lowered before. */
#define VECTOR_ADD(vector) \
  (VECTOR_RESERVE(vector, (vector).count + 1), &(vector).items[(vector).count++])

/* Loops with `item` pointing at each item. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here. */
#define VECTOR_EACH(item, vector)                          \
  for (__typeof__(&*(vector).items) item = (vector).items; \
       (item) && (item) < (vector).items + (vector).count; (item)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For qsort: -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

#endif

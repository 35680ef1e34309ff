/* A hash table from keys of any length to values of one size. Entries are numbered 0, 1, ... in the
 * order of their first use, and are never removed, so it also interns strings. Not thread-safe. */
#ifndef MPITAP_CLI_SUPPORT_HASH_TABLE_H
#define MPITAP_CLI_SUPPORT_HASH_TABLE_H

#include <stddef.h>
#include <stdint.h>

#define TABLE_ABSENT UINT32_MAX

typedef struct hash_table hash_table;

hash_table *table_create(size_t value_size); /* which may be 0 */
void table_destroy(hash_table *entries);
uint32_t table_count(const hash_table *entries);

/* The number of the key's entry, which is made with a zeroed value if it is new. Keys are compared
 * as bytes, so a struct must have no padding. */
uint32_t table_intern(hash_table *entries, const void *key, size_t size);
uint32_t table_find(const hash_table *entries, const void *key, size_t size); /* or TABLE_ABSENT */

/* The table's copy of a key: 8-aligned, followed by a NUL, and never moved. `size` may be NULL. */
const void *table_key(const hash_table *entries, uint32_t number, size_t *size);

/* Values move when an entry is added. */
void *table_value(const hash_table *entries, uint32_t number);

/* Shorthands: the value for a key, and the table's copy of a string. All add what is new. */
void *table_at(hash_table *entries, const void *key, size_t size);
const char *table_text(hash_table *entries, const char *text);
const char *table_take_text(hash_table *entries, char *text); /* and frees `text` */

#endif

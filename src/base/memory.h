/* The machine's memory: how much we may use, and getting it quickly. Thread-safe. */
#pragma once

#include <glib.h>

/* Sets the allocator up for columns of megabytes. A program calls it once, before its threads. */
void skew_memory_tune(void);

/* Returns what has been freed to the system, before a stage whose large columns could not reuse it.
 */
void skew_memory_release(void);

/* Like g_realloc_n(), for a column that is about to be filled. First touching memory costs more
 * than filling it, so this asks for huge pages. */
gpointer skew_memory_resize_column(gpointer column, gsize n, gsize element_size);

#define skew_column_new(Type, n) ((Type *)skew_memory_resize_column(NULL, n, sizeof(Type)))

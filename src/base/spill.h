/* Lets work take more memory than there is. While a thread spills, its larger allocations lie in a
 * file under $TMPDIR, of which only the pages in recent use stay resident. The file has no name, so
 * nothing is left of it however the program ends. Thread-safe.
 *
 * The linker sends our calls of g_malloc(), g_free() and their kin here, so the code that spills is
 * the code that does not. But GLib cannot free such memory itself: give it a function that does. */
#pragma once

#include <glib.h>

typedef struct {
  guint64 memory;      /* by which the process may grow */
  guint64 disk;        /* that the work is expected to need */
  guint32 n_columns;   /* about as many arrays share that */
  gboolean is_crowded; /* the system's cache cannot hold that beside the input and its copy */
} SkewSpillPlan;

/* The calling thread spills from now on, and so do its workers in skew_parallel_for(). Fails with
 * SKEW_ERROR_NO_MEMORY and the reason if $TMPDIR cannot take the file. */
gboolean skew_spill_begin(SkewSpillPlan plan, GError **error);
/* What it has allocated stays valid. It does nothing unless the thread spills. */
void skew_spill_end(void);

/* Allocations of this size spill; 0 if none do. Setting it is for a worker, which takes that of a
 * thread that outlasts it. */
gsize skew_spill_get_threshold(void);
void skew_spill_set_threshold(gsize bytes);

/* If the thread spills and the system's cache is crowded, a large file that it is done with leaves
 * that to the temporary one. Of an output, what has not reached the disk only starts on its way,
 * and takes another call later. */
void skew_spill_uncache(const char *path);

/* For memory that will not change again. If it lies in the file and the cache is crowded, it starts
 * on its way to the disk, where the system would send it in bursts that hold up reading. */
void skew_spill_settle(gconstpointer memory);

/* For work that from now on only frees. If the thread spills, what is freed leaves the disk in the
 * background. That makes room for the output, and a disk may take seconds over it. */
void skew_spill_wind_down(void);

/* A thread of its own drops the pages, but may have to wait for a core. So the work does it too,
 * between its pieces. */
void skew_spill_catch_up(void);

/* For each turn of a loop that skims the trace, which maps hundreds of megabytes in a millisecond.
 */
static inline void
skew_spill_keep_pace(gsize turn)
{
  if (G_UNLIKELY(turn % 256 == 0))
    skew_spill_catch_up();
}

/* Catches up. Fails if the thread spills, and the file could not grow. Memory then serves until the
 * work has stopped. skew_progress_advance() asks this. */
gboolean skew_spill_check(GError **error);

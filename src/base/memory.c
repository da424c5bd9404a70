#include "base/memory.h"

#include "base/spill.h"

#include <malloc.h>
#include <sys/mman.h>

#define HUGE_PAGE ((gsize)2 << 20)
/* Smaller columns share their pages with much else, and a system call would cost more. */
#define MIN_ADVISED (16 << 10)

void
skew_memory_tune(void)
{
#ifdef __GLIBC__
  /* Columns then lie side by side, where they share huge pages and reuse what was freed. */
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
#endif
}

void
skew_memory_release(void)
{
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

gpointer
skew_memory_resize_column(gpointer column, gsize n, gsize element_size)
{
  column = g_realloc_n(column, n, element_size);
#ifdef MADV_HUGEPAGE
  /* The allocator writes just behind a column, so the next page is asked for ahead of time. This is
   * only advice, which is harmless where the range is not ours or not mapped. */
  if (n * element_size >= MIN_ADVISED && !skew_spill_get_threshold()) {
    gsize before = (guintptr)column % HUGE_PAGE;
    madvise((char *)column - before, ((before + n * element_size) / HUGE_PAGE + 3) * HUGE_PAGE,
            MADV_HUGEPAGE);
  }
#endif
  return column;
}

/* Tells whether forks, joins and barriers order two events of one process. It keeps a vector clock
 * for each collective among threads, made when a process is first asked about. One thread only. */
#pragma once

#include "model/causality.h"

typedef struct SkewThreadOrder SkewThreadOrder;

/* Borrows both; the causality's collectives must be complete. */
SkewThreadOrder *skew_thread_order_new(const SkewTrace *trace, const SkewCausality *causality);
void skew_thread_order_free(SkewThreadOrder *order);

/* How many of the first events of `other`, another thread of the same process, must precede
 * `event`. It may say too few, never too many. */
guint32 skew_thread_order_count_before(SkewThreadOrder *order, SkewEventRef event, guint32 other);

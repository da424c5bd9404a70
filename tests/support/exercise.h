/* Takes a trace that may be damaged in any way through all that the product does with one. */
#pragma once

#include "support/files.h"

/* Returns whether it opened. Fails the test if an error has no message that names a file, or if the
 * default correction leaves a violation. Exports go to the scratch folder `out`. */
gboolean exercise_trace(const char *path, Scratch *scratch);

/* Writes a small trace with most kinds of record, and returns its anchor. */
const char *write_sample_kth(Scratch *scratch);
/* Its event files grow by about 60 bytes a round. */
const char *write_sample_otf2(Scratch *scratch, guint n_rounds);

/* Asks which processes and which range of time to read, and tells what they would need. It emits
 * "chosen" with a `const SkewPart *`, or "whole-chosen", and closes. Main thread only. */
#pragma once

#include "import/outline.h"
#include "session/whole-run.h"

#include <adwaita.h>

#define SKEW_TYPE_PART_DIALOG (skew_part_dialog_get_type())
G_DECLARE_FINAL_TYPE(SkewPartDialog, skew_part_dialog, SKEW, PART_DIALOG, AdwWindow)

/* It starts with `part`; in place of a whole that is too large, with processes that fit. `refusal`
 * says why that part was not read, or is NULL. The caller presents it. */
GtkWindow *skew_part_dialog_new(GtkWindow *parent, const char *name, const SkewOutline *outline,
                                const SkewPart *part, const char *refusal);
/* Offers to correct the whole on disk. `whole` is what came of that before, or NULL. */
void skew_part_dialog_offer_disk(SkewPartDialog *self, const SkewWholeRun *whole);

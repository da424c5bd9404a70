/* The system logs that are attached to a window. It reads them in a worker, and keeps their
 * episodes placed on the corrected times, as the view state's "placement". Main thread only.
 *
 * Signals:
 *   "changed"  it has other findings, or has gone back to its last good choices
 *   "failed"   (const char *message) */
#pragma once

#include "analysis/table/table.h"
#include "ui/state/view-state.h"
#include "view/log-choices.h"

typedef struct {
  SkewScene *scene;
  SkewPlacement *placement;
  SkewTable *episodes, *kinds, *jobs;
  char *remarks; /* on the logs and their place, a line each */
} SkewLogFindings;

#define SKEW_TYPE_SYSTEM_LOGS (skew_system_logs_get_type())
G_DECLARE_FINAL_TYPE(SkewSystemLogs, skew_system_logs, SKEW, SYSTEM_LOGS, GObject)

/* Borrows both. */
SkewSystemLogs *skew_system_logs_new(SkewViewState *state, SkewJobs *jobs);

/* The newest, which may not have been read yet. Borrowed until the next choice or "changed". */
const SkewLogChoices *skew_system_logs_get_choices(SkewSystemLogs *self);
/* Copies them, and reads them once a trace is open. Without logs it detaches. If they are read and
 * `shows_page`, the window turns to the Recoveries page. */
void skew_system_logs_choose(SkewSystemLogs *self, const SkewLogChoices *choices,
                             gboolean shows_page);

/* NULL while nothing is attached. Borrowed until the next "changed". */
const SkewLogFindings *skew_system_logs_get_findings(SkewSystemLogs *self);

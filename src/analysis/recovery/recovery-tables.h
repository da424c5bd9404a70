/* A logbook's figures as tables, which are about no trace. Any thread. */
#pragma once

#include "analysis/recovery/logbook.h"
#include "analysis/table/table.h"

/* "succeeded", "failed" or "unfinished" in CSV and JSON, and the translated title of such a name.
 */
const char *skew_outcome_get_name(SkewOutcome outcome);
const char *skew_outcome_find_title(const char *name);

/* A row for each kind of recovery. */
SkewTable *skew_recovery_kinds_table_new(const SkewLogbook *logbook);
/* The jobs that ended near a recovery, with a row for each outcome and one for other times. */
SkewTable *skew_recovery_jobs_table_new(const SkewLogbook *logbook);
/* A row for each episode, with Unix times. It keeps the logbook alive. */
SkewTable *skew_recovery_episodes_table_new(const SkewLogbook *logbook);

/* The system logs that are attached to a trace, and how to read them. Any thread. */
#pragma once

#include "analysis/recovery/placement.h"
#include "view/scene.h"

/* What the user has chosen. All but the logs may be NULL. */
typedef struct {
  GStrv logs;
  char *rules, *jobs;
  char *year, *zone, *start; /* as they were typed */
} SkewLogChoices;

void skew_log_choices_clear(SkewLogChoices *choices);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewLogChoices, skew_log_choices_clear)

/* `from` may borrow from `to`. */
void skew_log_choices_copy(SkewLogChoices *to, const SkewLogChoices *from);

/* Lays their episodes on a scene. It reads them into `*logbook` unless that is there already. */
SkewPlacement *skew_log_choices_place(const SkewLogChoices *choices, SkewLogbook **logbook,
                                      const SkewScene *scene, SkewProgress *progress,
                                      GError **error);

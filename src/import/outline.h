/* What a glance at a trace's files tells, for choosing a part of it. Plain data. */
#pragma once

#include "model/part.h"

typedef struct {
  guint32 n_processes;
  gint64 duration_ns; /* roughly */
  /* In bytes. */
  guint64 needed, available;
  guint64 cutting; /* what reading any range of time takes while it lasts */
} SkewOutline;

/* What a part would need if the events were spread evenly. */
guint64 skew_outline_guess_need(const SkewOutline *outline, const SkewPart *part);

/* Parts that should fit with room to spare, or the whole if no such part does. */
SkewPart skew_outline_suggest_processes(const SkewOutline *outline);
SkewPart skew_outline_suggest_time(const SkewOutline *outline);

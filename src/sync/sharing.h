/* Decides which processes share a clock, and finds the ones that a user names. Any thread. */
#pragma once

#include "model/causality/causality.h"
#include "sync/settings.h"

/* Clocks are numbered in the order of their first processes, and those of GPUs follow. */
typedef struct {
  guint32 *of_process, *of_location;
  guint32 n_clocks;
  /* Hosts were divided for so few violations among their processes that steps back could be why. */
  gboolean is_doubtful;
} SkewSharing;

SkewSharing skew_sharing_find(const SkewTrace *trace, const SkewCausality *causality,
                              const SkewSettings *settings, SkewClockPer per);
void skew_sharing_clear(SkewSharing *sharing);

/* The first process that `name` means, or SKEW_NONE and an error that lists some names. */
guint32 skew_find_process(const SkewTrace *trace, const char *name, GError **error);

/* The shift that applies to a process: its own before its host's. NULL if there is none. */
const SkewShift *skew_find_shift(const SkewTrace *trace, const SkewSettings *settings,
                                 guint32 process);

/* Such as the streams of an accelerator. Nothing could relate its clock, so it follows its host. */
gboolean skew_process_is_silent(const SkewTrace *trace, const SkewProcess *process);

/* The options that several commands share: those of a correction, and those that define a gap. */
#pragma once

#include "analysis/gaps.h"
#include "sync/settings.h"

/* Parsing then changes `settings`. */
void skew_add_correction_options(GOptionContext *context, SkewSettings *settings);
void skew_add_gap_options(GOptionContext *context, SkewGapRule *rule);

/* How far the bounds let each clock's true error differ from its estimate. */
#pragma once

#include "sync/fit.h"

typedef struct {
  double below, above; /* infinite where nothing confines it */
} SkewPlay;

typedef struct SkewConfinement SkewConfinement;

/* The fit must be solved, and outlive it. */
SkewConfinement *skew_confinement_new(const SkewFit *fit);
void skew_confinement_free(SkewConfinement *confinement);

/* Fills in each clock's play against its anchor. `times` holds, for each anchor, the aligned time
 * to look at. */
void skew_confinement_measure(SkewConfinement *confinement, const double *times, SkewPlay *plays);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewConfinement, skew_confinement_free)

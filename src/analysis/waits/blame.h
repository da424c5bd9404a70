/* Charges each wait of one timing to the work that caused it, through chains of waiting. All of a
 * wait is charged, and once. docs/waits.md has the rules. Any thread. */
#pragma once

#include "analysis/waits/sums.h"
#include "analysis/waits/waits.h"

/* A kind of wait in the calls of one region, or with SKEW_NONE in all that are not named. */
typedef struct {
  SkewWaitKind kind;
  guint32 region;
} SkewSymptom;

typedef SKEW_VECTOR(SkewSymptom) SkewSymptoms;

/* SKEW_NONE if the kind is not among them. */
guint32 skew_symptoms_find(const SkewSymptoms *symptoms, const SkewCallPaths *paths,
                           SkewWaitKind kind, guint32 path);

/* In ticks. */
typedef struct {
  guint32 symptom, process, path;
  double direct, indirect;
  double supported, ambiguous; /* the parts of both of which that holds at each link of the chain */
  double certain;    /* the part of the direct cost that the order of events alone shows */
  double incomplete; /* the part of both whose real cause may not be recorded */
  double blind;      /* the part of that in calls of the path whose partners are not recorded */
  double worst;      /* the most that one wait, with those behind it, was charged */
  guint32 worst_location, worst_site;
} SkewBlame;

typedef SKEW_VECTOR(SkewBlame) SkewBlames;

/* For the waits of the scope's processes that are among the symptoms, as far as they lie in its
 * stretch. Their causes may lie anywhere. `waits` are those of `side`. Fails only if it is
 * cancelled. */
gboolean skew_blame(const SkewScope *scope, SkewSide side, const SkewWaits *waits,
                    guint8 *const *blind_spots, const SkewSymptoms *symptoms, SkewBlames *blames,
                    SkewProgress *progress, GError **error);

SkewConfidence skew_blame_get_confidence(const SkewBlame *blame, gboolean has_bounds);

/* Adds the figures of `more`, and keeps the worse of their worst waits. */
void skew_blame_merge(SkewBlame *sum, const SkewBlame *more);

static inline gint64
skew_round_ticks(double ticks)
{
  return (gint64)CLAMP(ticks + 0.5, 0, (double)SKEW_TIME_MAX);
}

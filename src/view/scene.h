/* A trace under one timing, with the indexes that painting needs. Making one reads every event, so
 * the window does it in a worker. Immutable after that; threads share it freely.
 *
 * All spans count from the timing's start. */
#pragma once

#include "analysis/faults/stalls.h"
#include "session/session.h"
#include "view/extents.h"
#include "view/scene-waits.h"
#include "view/series.h"

/* Deeper slices are not drawn. */
#define SKEW_SCENE_MAX_LEVELS 64

typedef struct SkewScene SkewScene;

/* The things of one kind on one location. */
typedef struct {
  SkewSpanIndex index;
  const SkewScene *scene;
  guint32 location;
  guint32 offset; /* a level's depth, or where the location begins in the scene's list */
} SkewTrack;

/* A location's part in a collective, by indices into the causality. */
typedef struct {
  guint32 collective, member;
  guint32 entry; /* the event */
} SkewMembership;

typedef struct {
  guint32 collective; /* the hand-over */
  SkewEventRef launch, kernel;
} SkewLaunch;

typedef SKEW_VECTOR(SkewLaunch) SkewLaunches;

typedef struct {
  SkewTrack *levels; /* slices, weighted by length */
  guint32 n_levels;
  /* The location's sends, then its receives; see skew_endpoint_ref(). */
  SkewTrack endpoints;  /* the moments on this location */
  SkewTrack flights;    /* from one end of the message to the other */
  SkewTrack violations; /* the moments of the effects, weighted by size */
  SkewTrack gaps;       /* the added time, at the end of its interval */
  SkewTrack steps;      /* the moments of backward steps, weighted by size */
  SkewTrack stubs;      /* the moments of the endpoints that have no partner */
  SkewIndices step_events, stub_items;
  SkewTrack collectives; /* the memberships, from entry to exit */
  SKEW_VECTOR(SkewMembership) memberships;
  SkewTrack launch_flights; /* from each launch to its kernel */
  SkewLaunches launches;    /* of the kernels on this location */
  SkewSeriesList series;
  /* The events at which it leaves MPI_Init and enters MPI_Finalize, or SKEW_NONE. */
  guint32 main_begin, main_end;
} SkewTracks;

struct SkewScene {
  SkewTrace *trace;
  SkewCausality *causality;
  SkewTiming *timing;
  SkewViolations *violations; /* in order of the effect's location and event */
  SkewGaps *gaps;
  SkewCorrection *correction; /* that made a retimed scene, or NULL */
  SkewClocks *clocks;         /* of its session, or NULL */
  SkewStalls stalls;
  SkewSceneWaits waits;
  guint64 n_steps;
  SkewTracks *tracks;              /* [location] */
  SkewSpanIndex violation_flights; /* all violations, from effect to cause */
  SkewExtents extents;
  gboolean has_series;
  SkewScene *base; /* whose lists of items it borrows, or NULL */
};

/* Takes `gaps`, which is NULL for a timing that no correction made. Fails only if cancelled. */
SkewScene *skew_scene_new(const SkewTrace *trace, const SkewCausality *causality,
                          const SkewTiming *timing, SkewGaps *gaps, SkewProgress *progress,
                          GError **error);
/* The same for the times after of a session on the trace of `base`, with which it shares what does
 * not depend on times. `check` is theirs, and spares it the search for faults that are not there.
 */
SkewScene *skew_scene_new_retimed(const SkewScene *base, const SkewSession *session,
                                  const SkewCheck *check, SkewProgress *progress, GError **error);
SkewScene *skew_scene_ref(const SkewScene *self);
void skew_scene_unref(SkewScene *self);

static inline gint64
skew_scene_get_time(const SkewScene *scene, SkewEventRef ref)
{
  return skew_timing_get(scene->timing, ref) - scene->timing->start;
}

static inline gint64
skew_scene_get_duration(const SkewScene *scene)
{
  return scene->timing->end - scene->timing->start;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewScene, skew_scene_unref)

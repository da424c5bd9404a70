/* Finds the state of a Kaira run's nets at any instant, by searching and without replaying it. Its
 * index holds only events, and so serves every timing. Immutable; threads share it freely. */
#pragma once

#include "base/progress.h"
#include "model/causality/item.h"

/* Of one item's tokens, firings or messages. */
#define SKEW_MAX_OCCUPANTS 16

typedef struct SkewReplay SkewReplay;

/* Fails only if it is cancelled. */
SkewReplay *skew_replay_new(const SkewTrace *trace, const SkewCausality *causality,
                            SkewProgress *progress, GError **error);
SkewReplay *skew_replay_ref(const SkewReplay *self);
void skew_replay_unref(SkewReplay *self);
/* The one in which the run did something. */
guint32 skew_replay_get_main_net(const SkewReplay *replay);

/* A token in a place, a firing of a transition, or a message on an edge. */
typedef struct {
  guint32 location;  /* of a message, its sender */
  guint32 receiver;  /* a process */
  const char *value; /* of a token, or NULL; borrowed from the trace */
  SkewItem subject;  /* what selects it */
  double share;      /* of its way that a message has come */
  gboolean is_early; /* it has been received, and not yet sent */
} SkewOccupant;

typedef struct {
  gboolean is_known; /* FALSE for a place that was not traced */
  guint64 count;     /* without an edge's early messages */
  guint64 n_early;   /* those; for a place, the ones of the edges that lead to it */
  SKEW_VECTOR(SkewOccupant) occupants; /* the first few; of an edge, the early ones lead */
} SkewItemState;

typedef struct {
  SKEW_VECTOR(SkewItemState) items;
  guint64 n_early, n_flying;
  guint32 n_lost; /* locations whose records have ended early; their tokens and the messages to them
                     are left out */
} SkewMarking;

/* After all events up to `time`, which counts from the timing's start. `hides_process` may be NULL;
 * a message counts if either of its ends is shown. */
SkewMarking skew_replay_seek(const SkewReplay *replay, const SkewTiming *timing, gint64 time,
                             const guint8 *hides_process);
void skew_marking_clear(SkewMarking *marking);

/* The time of the next event after `time`, or of the last one before the latest that has happened.
 * Without any it is that of the end, or of the instant before the first event. */
gint64 skew_replay_step(const SkewTrace *trace, const SkewTiming *timing, gint64 time,
                        const guint8 *hides_process, gboolean forward);

/* What selects an item at an instant: its first occupant, or else its latest, or else its next. */
SkewItem skew_replay_find_subject(const SkewReplay *replay, const SkewTiming *timing, gint64 time,
                                  const guint8 *hides_process, guint32 item);
/* The item that a selection stands for, or SKEW_NONE. */
guint32 skew_net_item_of_subject(const SkewTrace *trace, SkewItem subject);

/* [token]: an addition's removal and a removal's addition, or SKEW_NONE. NULL for one of several
 * threads, which pass their tokens around. */
guint32 *skew_dup_token_partners(const SkewTrace *trace, guint32 location);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewReplay, skew_replay_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewMarking, skew_marking_clear)

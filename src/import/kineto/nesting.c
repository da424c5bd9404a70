/* Turns the records of a track into the events and the nested slices of a location. A slice that
 * crosses the end of an earlier one is shown either before that end or after it, but also has
 * events at its true ends. */
#include "import/kineto/profile.h"

#include "base/error.h"
#include "base/order.h"
#include "import/build/builder.h"

#include <glib/gi18n.h>

/* A slice that is open, or one that waits for its turn. */
typedef struct {
  gint64 start, end; /* as it is shown */
  const SkewKinetoRecord *record;
  gboolean is_true_end; /* nothing but that is left to add */
} Piece;

typedef struct {
  SkewKinetoProfile *profile;
  SkewKinetoTrack *track;
  guint32 index;
  SKEW_VECTOR(Piece) open;
  GSequence *later;   /* of pieces */
  guint32 idle_depth; /* as in a recorder */
} Nester;

SKEW_DEFINE_ORDER(compare_records, SkewKinetoRecord, SKEW_BY(start), SKEW_BY_FALLING(end),
                  SKEW_BY(form), SKEW_BY(number))
SKEW_DEFINE_ORDER(compare_pieces, Piece, SKEW_BY(start), SKEW_BY_FALLING(is_true_end),
                  SKEW_BY_FALLING(end), SKEW_BY(record))

static int
compare_queued(gconstpointer a, gconstpointer b, gpointer data)
{
  return compare_pieces(a, b);
}

static void
postpone(Nester *nester, Piece piece)
{
  g_sequence_insert_sorted(nester->later, g_memdup2(&piece, sizeof piece), compare_queued, NULL);
}

static guint32
add_event(const Nester *nester, gint64 time, SkewEventKind kind)
{
  skew_vector_push(&nester->track->times, skew_time_add(time, nester->profile->header.base.ns));
  skew_vector_push(&nester->track->location.kinds, kind);
  return nester->track->times.len - 1;
}

static SkewKinetoEvent *
get_true_events(const Nester *nester, const SkewKinetoRecord *record)
{
  return &nester->profile->events.at[record->number];
}

static gboolean
communicates(const Nester *nester, const SkewKinetoRecord *record)
{
  return skew_kineto_communicates(skew_kineto_get_meaning(nester->profile, record));
}

static void
leave_until(Nester *nester, gint64 time)
{
  while (nester->open.len && skew_vector_last(&nester->open).end <= time) {
    Piece piece = nester->open.at[--nester->open.len];
    gboolean is_instant = piece.record->form == SKEW_KINETO_AS_INSTANT;
    if (communicates(nester, piece.record))
      add_event(nester, piece.end, SKEW_EVENT_OTHER);
    guint32 event =
        is_instant ? nester->track->times.len - 1 : add_event(nester, piece.end, SKEW_EVENT_LEAVE);
    skew_vector_last(&nester->track->location.levels.at[nester->open.len]).end = event;
    get_true_events(nester, piece.record)->end = event;
    if (nester->idle_depth >= nester->open.len)
      nester->idle_depth = SKEW_NONE;
  }
}

static void
enter(Nester *nester, Piece piece)
{
  SkewLocation *location = &nester->track->location;
  const SkewKinetoRecord *record = piece.record;
  SkewKinetoEvent *events = get_true_events(nester, record);
  guint32 depth = nester->open.len,
          event = add_event(nester, piece.start,
                            record->form == SKEW_KINETO_AS_INSTANT ? SKEW_EVENT_INSTANT
                                                                   : SKEW_EVENT_ENTER);
  gboolean is_idle =
      nester->idle_depth == SKEW_NONE && nester->profile->names.at[record->name].is_idle;

  if (depth == location->levels.len)
    skew_vector_push(&location->levels, (SkewLevel){0});
  skew_vector_push(&location->levels.at[depth], (SkewSlice){event, event, record->name, is_idle});
  skew_vector_push(&location->arguments.entries, (SkewSliceArgsEntry){event, record->arguments});
  skew_vector_push(&nester->open, piece);
  nester->idle_depth = is_idle ? depth : nester->idle_depth;
  if (events->begin != SKEW_NONE)
    return;
  events->begin = event;
  if (communicates(nester, record))
    add_event(nester, piece.start, SKEW_EVENT_OTHER);
}

/* What a communication waits for must lie within it, so that is never cut at its end. */
static void
place_crossing(Nester *nester, Piece piece, gint64 border)
{
  SkewKinetoEvent *events = get_true_events(nester, piece.record);

  skew_notices_add(&nester->profile->notices, SKEW_NOTICE_CROSSED_SLICE, events->begin == SKEW_NONE,
                   _("“%s” on %s"), nester->profile->names.at[piece.record->name].text,
                   nester->track->location.name);
  if (piece.end - border <= border - piece.start && !communicates(nester, piece.record)) {
    postpone(nester, (Piece){piece.end, piece.end, piece.record, TRUE});
    enter(nester, (Piece){piece.start, border, piece.record});
    return;
  }
  if (events->begin == SKEW_NONE) {
    events->begin = add_event(nester, piece.start, SKEW_EVENT_OTHER);
    if (communicates(nester, piece.record))
      add_event(nester, piece.start, SKEW_EVENT_OTHER);
  }
  postpone(nester, (Piece){border, piece.end, piece.record});
}

static void
place(Nester *nester, Piece piece)
{
  g_assert(piece.record);
  SkewKinetoEvent *events = get_true_events(nester, piece.record);

  leave_until(nester, piece.start);
  if (piece.is_true_end) {
    events->end = add_event(nester, piece.start, SKEW_EVENT_OTHER);
  } else if (piece.record->form == SKEW_KINETO_AS_FLOW) {
    events->begin = add_event(nester, piece.start, SKEW_EVENT_THREAD);
    nester->profile->flows.at[piece.record->correlation].event =
        (SkewEventRef){nester->index, events->begin};
  } else if (nester->open.len && piece.end > skew_vector_last(&nester->open).end) {
    place_crossing(nester, piece, skew_vector_last(&nester->open).end);
  } else {
    enter(nester, piece);
  }
}

/* Most records are plain, and say no more than their slices now do. */
static void
trim(const SkewKinetoProfile *profile, SkewKinetoTrack *track)
{
  SkewLocation *location = &track->location;
  guint32 n = 0;

  SKEW_FOR_EACH (record, &track->records)
    if (skew_kineto_get_meaning(profile, record) > SKEW_KINETO_OPERATOR)
      track->records.at[n++] = *record;
  track->records.len = n;
  skew_vector_trim(&track->records);
  SKEW_FOR_EACH (level, &location->levels)
    skew_vector_trim(level);
  skew_vector_trim(&track->times);
  skew_vector_trim(&location->kinds);
  skew_vector_trim(&location->arguments.entries);
  skew_vector_trim(&location->arguments.bytes);
  skew_vector_trim(&location->arguments.shapes);
}

gboolean
skew_kineto_nest_records(SkewKinetoProfile *profile, guint32 index, GError **error)
{
  SkewKinetoTrack *track = &profile->tracks.at[index];
  g_autoptr(GSequence) later = g_sequence_new(g_free);
  Nester nester = {profile, track, index, .later = later, .idle_depth = SKEW_NONE};

  skew_vector_trim(&track->records);
  skew_vector_sort(&track->records, compare_records);
  guint32 n_events = 1;
  SKEW_FOR_EACH (record, &track->records)
    n_events += communicates(&nester, record) ? 4 : 2;
  skew_vector_reserve(&track->times, n_events);
  skew_vector_reserve(&track->location.kinds, n_events);
  skew_vector_reserve(&track->location.arguments.entries, track->records.len);
  /* A stream or a worker waits for its first work from the start of the profile on. */
  if (profile->header.is_kineto && track->records.at->start > profile->start)
    add_event(&nester, profile->start, SKEW_EVENT_OTHER);
  for (const SkewKinetoRecord *next = track->records.at, *end = next + track->records.len;
       (next < end || !g_sequence_is_empty(later)) && nester.open.len < SKEW_MAX_DEPTH;) {
    GSequenceIter *first = g_sequence_is_empty(later) ? NULL : g_sequence_get_begin_iter(later);
    Piece piece = next < end ? (Piece){next->start, next->end, next} : (Piece){G_MAXINT64};
    if (first && compare_pieces(g_sequence_get(first), &piece) < 0) {
      piece = *(const Piece *)g_sequence_get(first);
      g_sequence_remove(first);
    } else {
      next++;
    }
    place(&nester, piece);
  }
  gboolean is_too_deep = nester.open.len >= SKEW_MAX_DEPTH;
  leave_until(&nester, G_MAXINT64);
  g_free(nester.open.at);
  trim(profile, track);
  return !is_too_deep ||
         skew_fail(error, SKEW_ERROR_TOO_LARGE,
                   _("The regions of %s in “%s” nest more than %u deep, which is the limit."),
                   track->location.name, profile->path, SKEW_MAX_DEPTH);
}

#include "analysis/waits/work.h"

/* A shorter stretch is simply walked. */
#define MIN_STRIDE 64
/* Checkpoints then take two bytes an event at most. */
#define EVENTS_PER_PATH 4

typedef struct {
  guint32 *stamps; /* [path]: equal to `stamp` if it is in use */
  gint64 *ticks;   /* [path] */
  SkewIndices used;
  guint32 stamp;
} Tally;

/* The work from a location's first event up to every `stride`th. */
typedef struct {
  SkewSliceCursor cursor;
  guint32 last_wait; /* where the latest walk started */
  SkewIndices paths;
  guint32 stride; /* 0 until they are needed */
  gint64 *totals; /* [checkpoint][path] */
} Checkpoints;

struct SkewWork {
  const SkewWaits *waits;
  guint8 *const *blind_spots;
  guint32 n_paths; /* a tally has the blind part of each path this much further on */
  Tally tally, scratch;
  Checkpoints *of_location;
};

static Tally
new_tally(guint32 n_paths)
{
  return (Tally){g_new0(guint32, n_paths), g_new(gint64, n_paths), .stamp = 1};
}

static void
restart(Tally *tally)
{
  tally->used.len = 0;
  tally->stamp++;
}

static inline void
add(Tally *tally, guint32 path, gint64 ticks)
{
  if (tally->stamps[path] != tally->stamp) {
    tally->stamps[path] = tally->stamp;
    tally->ticks[path] = 0;
    skew_vector_push(&tally->used, path);
  }
  skew_add_saturating(&tally->ticks[path], ticks);
}

static inline void
add_at(const SkewWork *work, Tally *tally, SkewEventRef event, guint32 path, gint64 ticks)
{
  add(tally, path, ticks);
  if (G_UNLIKELY(work->blind_spots[event.location][event.event]))
    add(tally, work->n_paths + path, ticks);
}

static void
walk(SkewWork *work, Tally *tally, guint32 location, guint32 from, guint32 to, int sign)
{
  const SkewWaits *waits = work->waits;
  const gint64 *times = waits->timing->times[location];
  SkewSliceCursor *cursor = &work->of_location[location].cursor;
  /* A stream that runs nothing does no work. */
  gboolean works_outside = cursor->location->kind == SKEW_LOCATION_THREAD;

  for (guint32 event = from; event < to; event++)
    if (skew_slice_cursor_seek(cursor, event) || works_outside)
      add_at(work, tally, (SkewEventRef){location, event},
             skew_call_paths_get_at(waits->sites->paths, cursor),
             sign * MAX(times[event + 1] - times[event], 0));
  for (guint32 i = skew_waits_count_ended(waits, (SkewEventRef){location, from},
                                          &work->of_location[location].last_wait);
       i < waits->of_location[location].len; i++) {
    const SkewWaitSite *site = skew_waits_get_site(waits, location, i);
    if (site->end > to)
      break;
    if (site->path != SKEW_ROOT_PATH || works_outside)
      add_at(work, tally, (SkewEventRef){location, site->start}, site->path,
             -sign * waits->of_location[location].at[i].length);
  }
}

static void
make_checkpoints(SkewWork *work, guint32 location)
{
  Checkpoints *own = &work->of_location[location];
  guint32 n_intervals = work->waits->timing->n_events[location] - 1;
  Tally *tally = &work->scratch;

  restart(tally);
  walk(work, tally, location, 0, n_intervals, 1);
  for (guint32 i = 0; i < tally->used.len; i++) {
    skew_vector_push(&own->paths, tally->used.at[i]);
    tally->ticks[tally->used.at[i]] = 0;
  }
  own->stride = MIN(MIN_STRIDE + (guint64)EVENTS_PER_PATH * own->paths.len, G_MAXINT32);
  own->totals = g_new0(gint64, (gsize)(n_intervals / own->stride + 1) * own->paths.len + 1);
  for (guint32 at = 1; at <= n_intervals / own->stride; at++) {
    walk(work, tally, location, (at - 1) * own->stride, at * own->stride, 1);
    for (guint32 i = 0; i < own->paths.len; i++)
      own->totals[(gsize)at * own->paths.len + i] = tally->ticks[own->paths.at[i]];
  }
}

void
skew_work_add(SkewWork *work, guint32 location, guint32 from, guint32 to, int sign)
{
  Checkpoints *own = &work->of_location[location];

  if (to - from > 2 * MIN_STRIDE && !own->stride)
    make_checkpoints(work, location);
  guint32 first = own->stride ? from / own->stride + 1 : 0,
          last = own->stride ? to / own->stride : 0;
  if (first >= last) {
    walk(work, &work->tally, location, from, to, sign);
    return;
  }
  walk(work, &work->tally, location, from, first * own->stride, sign);
  for (guint32 i = 0; i < own->paths.len; i++)
    add(&work->tally, own->paths.at[i],
        sign * (own->totals[(gsize)last * own->paths.len + i] -
                own->totals[(gsize)first * own->paths.len + i]));
  walk(work, &work->tally, location, last * own->stride, to, sign);
}

/* Adds the part of the stretch from `from` to `to` that lies after `until`. */
static void
add_after(SkewWork *work, SkewEventRef event, guint32 path, gint64 from, gint64 to, gint64 until,
          int sign)
{
  if (sign && to > MAX(from, until) &&
      (path != SKEW_ROOT_PATH ||
       work->of_location[event.location].cursor.location->kind == SKEW_LOCATION_THREAD))
    add_at(work, &work->tally, event, path, sign * (to - MAX(from, until)));
}

/* Adds the chain of work within a process that leads from the time `until` to an event. */
static void
follow_chain(SkewWork *work, SkewEventRef at, gint64 until, int sign, SkewWaitPieces *pieces)
{
  const SkewWaits *waits = work->waits;
  const SkewLocation *locations = waits->sites->trace->locations.at;

  for (gint64 now = G_MAXINT64;;) {
    const gint64 *times = waits->timing->times[at.location];
    guint32 n = skew_waits_count_ended(waits, at, &work->of_location[at.location].last_wait);
    const SkewWaitSite *site = n ? skew_waits_get_site(waits, at.location, n - 1) : NULL;

    for (SkewEventRef event = {at.location,
                               MAX(site ? site->end : 0,
                                   MAX(skew_times_find_after(times, at.event, until), 1) - 1)};
         sign && event.event < at.event; event.event++)
      add_after(work, event, skew_work_get_path(work, event), times[event.event],
                times[event.event + 1], until, sign);
    if (!site)
      return;

    const SkewWait *wait = &waits->of_location[at.location].at[n - 1];
    gint64 released = times[site->start] + wait->length;
    add_after(work, (SkewEventRef){at.location, site->start}, site->path, released,
              times[site->end], until, sign);
    /* Faulty clocks could lead it in a circle. */
    if (released <= until || released >= now)
      return;
    now = released;

    gboolean is_own = locations[wait->cause.location].process == locations[at.location].process;
    if (!is_own && pieces)
      skew_vector_push(
          pieces, (SkewWaitPiece){at.location, n - 1, released - MAX(times[site->start], until)});
    at = is_own ? wait->cause : (SkewEventRef){at.location, site->start};
  }
}

void
skew_work_add_handed_over(SkewWork *work, guint32 location, guint32 first, guint32 end, int sign,
                          SkewWaitPieces *pieces)
{
  const SkewWaits *waits = work->waits;
  const SkewLocation *locations = waits->sites->trace->locations.at;

  for (guint32 i = first; i < end; i++) {
    const SkewWait *wait = &waits->of_location[location].at[i];
    if (locations[wait->cause.location].process == locations[location].process)
      follow_chain(work, wait->cause,
                   waits->timing->times[location][skew_waits_get_site(waits, location, i)->start],
                   sign, pieces);
    else if (pieces)
      skew_vector_push(pieces, (SkewWaitPiece){location, i, wait->length});
  }
}

gint64
skew_work_take_excess(SkewWork *work, SkewPathTimes *excess)
{
  gint64 sum = 0;

  excess->len = 0;
  for (guint32 i = 0; i < work->tally.used.len; i++) {
    SkewPathTime time = {work->tally.used.at[i], work->tally.ticks[work->tally.used.at[i]]};
    if (time.ticks > 0 && time.path < work->n_paths) {
      guint32 blind = work->n_paths + time.path;
      if (work->tally.stamps[blind] == work->tally.stamp)
        time.blind = CLAMP(work->tally.ticks[blind], 0, time.ticks);
      skew_vector_push(excess, time);
      skew_add_saturating(&sum, time.ticks);
    }
  }
  restart(&work->tally);
  return sum;
}

guint32
skew_work_get_path(SkewWork *work, SkewEventRef event)
{
  SkewSliceCursor *cursor = &work->of_location[event.location].cursor;

  skew_slice_cursor_seek(cursor, event.event);
  return skew_call_paths_get_at(work->waits->sites->paths, cursor);
}

SkewWork *
skew_work_new(const SkewWaits *waits, guint8 *const *blind_spots)
{
  const SkewTrace *trace = waits->sites->trace;
  guint32 n_paths = waits->sites->paths->all.len;
  SkewWork *work = g_new(SkewWork, 1);

  *work = (SkewWork){waits,
                     blind_spots,
                     n_paths,
                     new_tally(2 * n_paths),
                     new_tally(2 * n_paths),
                     g_new0(Checkpoints, trace->locations.len)};
  for (guint32 i = 0; i < trace->locations.len; i++)
    work->of_location[i].cursor = skew_slice_cursor(&trace->locations.at[i]);
  return work;
}

static void
clear_tally(Tally *tally)
{
  g_free(tally->stamps);
  g_free(tally->ticks);
  g_free(tally->used.at);
}

void
skew_work_free(SkewWork *work)
{
  for (guint32 i = 0; i < work->waits->timing->n_locations; i++) {
    skew_slice_cursor_clear(&work->of_location[i].cursor);
    g_free(work->of_location[i].paths.at);
    g_free(work->of_location[i].totals);
  }
  clear_tally(&work->tally);
  clear_tally(&work->scratch);
  g_free(work->of_location);
  g_free(work);
}

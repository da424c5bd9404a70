/* A wait is charged only after all that it prolonged, so each location is gone through backwards,
 * as far as the others allow. What a stretch of waits inherits is added at its last wait and taken
 * off again before its first, so that a long stretch costs no more than a short one. */
#include "analysis/waits/blame.h"

#include "analysis/waits/sync-points.h"
#include "analysis/waits/work.h"
#include "base/index-map.h"

/* The locations take turns, which keeps them near one time and their causes in the cache. */
#define WAITS_PER_TURN 64
/* Less than this for each tick of a wait is what rounding has left. */
#define NEGLIGIBLE 1e-9

typedef struct {
  double all, supported, ambiguous, incomplete;
} Cost;

typedef struct {
  guint32 first, end; /* the waits of its cause since they synchronized */
  guint32 n_heirs;    /* the uncharged waits whose stretch ends with this one */
  gint64 sum_before;  /* of the lengths of the location's earlier waits */
  Cost *change;       /* [symptom], of the location's rate when this one is reached; or NULL */
} Link;

typedef struct {
  Link *links; /* with one more */
  guint32 n_left;
  Cost *rate; /* [symptom]: what each tick of the next wait inherits */
  gboolean is_queued;
} Track;

typedef struct {
  const SkewScope *scope;
  SkewSide side;
  const SkewWaits *waits;
  guint8 *const *blind_spots;
  const SkewSymptoms *symptoms;
  SkewSyncPoint **points;
  SkewWork *work;
  Track *tracks;
  GQueue queue; /* of tracks */
  SkewPathTimes excess;
  SkewIndexMap index_of_key;
  SkewBlames *blames;
  Cost *costs; /* [symptom], of the wait at hand */
  gboolean compares_processes;
  SkewWaitPieces pieces; /* of the wait at hand */
} Charging;

/* As much of a wait as counts for its own sake, in ticks. */
typedef struct {
  guint32 symptom; /* or SKEW_NONE */
  double length, certain;
} Own;

guint32
skew_symptoms_find(const SkewSymptoms *symptoms, const SkewCallPaths *paths, SkewWaitKind kind,
                   guint32 path)
{
  guint32 found = SKEW_NONE;

  for (guint32 i = 0; i < symptoms->len; i++) {
    if (symptoms->at[i].kind == kind && symptoms->at[i].region == paths->all.at[path].region)
      return i;
    if (symptoms->at[i].kind == kind && symptoms->at[i].region == SKEW_NONE)
      found = i;
  }
  return found;
}

void
skew_blame_merge(SkewBlame *sum, const SkewBlame *more)
{
  sum->direct += more->direct;
  sum->indirect += more->indirect;
  sum->supported += more->supported;
  sum->ambiguous += more->ambiguous;
  sum->certain += more->certain;
  sum->incomplete += more->incomplete;
  sum->blind += more->blind;
  if (more->worst > sum->worst) {
    sum->worst = more->worst;
    sum->worst_location = more->worst_location;
    sum->worst_site = more->worst_site;
  }
}

SkewConfidence
skew_blame_get_confidence(const SkewBlame *blame, gboolean has_bounds)
{
  return skew_confidence(has_bounds,
                         (SkewWaitShares){blame->direct + blame->indirect, blame->certain,
                                          blame->supported, blame->ambiguous, blame->incomplete});
}

/* Event 0 also stands for the start, where no wait need have joined the two. */
static gboolean
is_meeting(const SkewWaits *waits, SkewEventRef since, guint32 index, guint32 partner)
{
  const SkewWaitSite *site = skew_waits_get_site(waits, since.location, index);

  return site->start <= since.event &&
         ((since.event && site->kind != SKEW_WAIT_FOR_WORK) || site->kind == SKEW_WAIT_BARRIER ||
          site->kind == SKEW_WAIT_NXN ||
          waits->of_location[since.location].at[index].cause.location == partner);
}

/* A stream or a worker that only communicates is late for what the rest of its process did. Both
 * sides do most of that, so whole processes are compared, and only their waits for others pass the
 * cost on. */
static gboolean
is_between_processes(const Charging *charging, guint32 location, const SkewWait *wait)
{
  const SkewLocation *locations = charging->scope->trace->locations.at;
  return charging->compares_processes &&
         locations[wait->cause.location].process != locations[location].process;
}

static void
list_pieces(Charging *charging, const SkewWait *wait, const Link *link, int sign)
{
  charging->pieces.len = 0;
  skew_work_add_handed_over(charging->work, wait->cause.location, link->first, link->end, sign,
                            &charging->pieces);
}

static void
link_wait(Charging *charging, guint32 location, guint32 index, guint32 *near)
{
  const SkewWaits *waits = charging->waits;
  const SkewWait *wait = &waits->of_location[location].at[index];
  Link *link = &charging->tracks[location].links[index];
  SkewEventRef since = {wait->cause.location, charging->points[location][index].cause};

  link[1].sum_before = link->sum_before;
  skew_add_saturating(&link[1].sum_before, wait->length);
  link->end = skew_waits_count_ended(waits, wait->cause, &near[since.location]);
  link->first = MIN(skew_waits_count_ended(waits, since, &near[since.location]), link->end);
  /* The wait at which they synchronized has delayed both alike. */
  if (link->first < link->end && is_meeting(waits, since, link->first, location))
    link->first++;
  if (is_between_processes(charging, location, wait)) {
    list_pieces(charging, wait, link, 0);
    SKEW_FOR_EACH (piece, &charging->pieces)
      charging->tracks[piece->location].links[piece->wait].n_heirs++;
  } else if (link->first < link->end) {
    charging->tracks[since.location].links[link->end - 1].n_heirs++;
  }
}

static void
link_waits(Charging *charging)
{
  const SkewWaitList *lists = charging->waits->of_location;
  guint32 n = charging->waits->timing->n_locations;
  g_autofree guint32 *near = g_new0(guint32, n);
  guint64 n_waits = 0;

  for (guint32 location = 0; location < n; location++) {
    charging->tracks[location] = (Track){g_new0(Link, lists[location].len + 1), lists[location].len,
                                         g_new0(Cost, charging->symptoms->len)};
    n_waits += lists[location].len;
  }
  guint64 n_turns = n_waits / MAX(n, 1) / WAITS_PER_TURN + 1;
  for (guint64 turn = 0; turn < n_turns; turn++)
    for (guint32 location = 0; location < n; location++)
      for (guint32 i = lists[location].len * turn / n_turns;
           i < lists[location].len * (turn + 1) / n_turns; i++)
        link_wait(charging, location, i, near);
}

static void
add_costs(Cost *sums, const Cost *costs, guint32 n, double factor)
{
  for (guint32 i = 0; i < n; i++)
    sums[i] =
        (Cost){sums[i].all + factor * costs[i].all, sums[i].supported + factor * costs[i].supported,
               sums[i].ambiguous + factor * costs[i].ambiguous,
               sums[i].incomplete + factor * costs[i].incomplete};
}

static void
add_change(const Charging *charging, Link *link, double factor)
{
  if (!link->change)
    link->change = g_new0(Cost, charging->symptoms->len);
  add_costs(link->change, charging->costs, charging->symptoms->len, factor);
}

/* What a wait has inherited and, for its own symptom, its own length. Returns their sum. */
static double
gather_costs(Charging *charging, guint32 location, guint32 index, Own own)
{
  const SkewWait *wait = &charging->waits->of_location[location].at[index];
  const SkewWaitSite *site = skew_waits_get_site(charging->waits, location, index);
  Track *track = &charging->tracks[location];
  g_autofree Cost *change = g_steal_pointer(&track->links[index].change);
  double length = (double)wait->length, sum = 0;

  if (change)
    add_costs(track->rate, change, charging->symptoms->len, 1);
  for (guint32 i = 0; i < charging->symptoms->len; i++) {
    Cost rate = track->rate[i].all > NEGLIGIBLE ? track->rate[i] : (Cost){0};
    double direct = i == own.symptom ? own.length : 0, all = rate.all * length + direct;
    charging->costs[i] =
        (Cost){all, (rate.supported * length + direct) * skew_share_get_fraction(wait->supported),
               site->is_ambiguous ? all : rate.ambiguous * length,
               site->is_partial ? all : rate.incomplete * length};
    sum += all;
  }
  return sum;
}

static void
charge_path(Charging *charging, guint32 location, const SkewWait *wait, Own own,
            SkewPathTime excess, double whole)
{
  double share = (double)excess.ticks / whole, blind = (double)excess.blind / whole,
         seen = share - blind;
  guint32 path = excess.path;
  guint32 process = charging->scope->trace->locations.at[wait->cause.location].process;

  for (guint32 symptom = 0; symptom < charging->symptoms->len; symptom++) {
    Cost cost = charging->costs[symptom];
    if (!(cost.all > 0))
      continue;
    guint32 *index =
        skew_index_map_insert(&charging->index_of_key, (guint64)process << 32 | path, symptom);
    if (*index == SKEW_NONE) {
      *index = charging->blames->len;
      skew_vector_push(charging->blames, (SkewBlame){symptom, process, path});
    }
    Own direct = symptom == own.symptom ? own : (Own){0};
    SkewBlame more = {.direct = share * direct.length,
                      .indirect = share * (cost.all - direct.length),
                      .supported = seen * cost.supported,
                      .ambiguous = share * cost.ambiguous,
                      .certain = seen * direct.certain,
                      .incomplete = seen * cost.incomplete + blind * cost.all,
                      .blind = blind * cost.all,
                      .worst = share * cost.all,
                      .worst_location = location,
                      .worst_site = wait->site};
    skew_blame_merge(&charging->blames->at[*index], &more);
  }
}

/* Leaves in `excess` where the cause worked longer than the waiter, and returns how much. With the
 * cause's own waits that explains the wait, unless it came late out of their last synchronization.
 */
static double
find_excess(Charging *charging, guint32 location, guint32 index, double waited)
{
  const SkewWait *wait = &charging->waits->of_location[location].at[index];
  const SkewWaitSite *site = skew_waits_get_site(charging->waits, location, index);
  SkewSyncPoint since = charging->points[location][index];

  skew_work_add(charging->work, wait->cause.location, since.cause, wait->cause.event, 1);
  skew_work_add(charging->work, location, since.waiter, site->start, -1);
  double excess = (double)skew_work_take_excess(charging->work, &charging->excess);
  double rest = (double)wait->length - excess - waited;
  if (rest <= 0)
    return excess;

  const SkewLocation *cause = &charging->scope->trace->locations.at[wait->cause.location];
  gboolean follows_init = since.cause && cause->kinds.at[since.cause] == SKEW_EVENT_LEAVE;
  SkewEventRef met = {wait->cause.location, since.cause - follows_init};
  gint64 ticks = (gint64)rest + 1;
  /* Kernels leave together, so a stream that is later still was held up by something unseen. */
  gboolean is_blind =
      charging->blind_spots[met.location][met.event] ||
      (cause->kind == SKEW_LOCATION_ACCELERATOR && is_between_processes(charging, location, wait));
  skew_vector_push(&charging->excess, (SkewPathTime){skew_work_get_path(charging->work, met), ticks,
                                                     is_blind ? ticks : 0});
  return excess + (double)ticks;
}

static void
enqueue(Charging *charging, guint32 location)
{
  if (!charging->tracks[location].is_queued)
    g_queue_push_tail(&charging->queue, &charging->tracks[location]);
  charging->tracks[location].is_queued = TRUE;
}

static Own
measure_own(const Charging *charging, guint32 location, const SkewWait *wait,
            const SkewWaitSite *site)
{
  const SkewWaitSites *sites = charging->waits->sites;

  if (!skew_scope_has_location(charging->scope, location))
    return (Own){SKEW_NONE};
  SkewWaitWindow window =
      skew_scope_find_wait_window(charging->scope, charging->side, sites, location, site);
  gint64 certain = (gint64)(skew_share_get_fraction(wait->certain) * (double)wait->length);
  return (Own){skew_symptoms_find(charging->symptoms, sites->paths, site->kind, site->path),
               (double)skew_wait_window_clip(window, wait->length),
               (double)skew_wait_window_clip(window, certain)};
}

static void
charge_between_processes(Charging *charging, guint32 location, guint32 index, Own own)
{
  const SkewWait *wait = &charging->waits->of_location[location].at[index];
  gboolean has_cost = gather_costs(charging, location, index, own) > 0;
  guint32 near = index;
  double waited = 0;

  list_pieces(charging, wait, &charging->tracks[location].links[index], has_cost);
  SKEW_FOR_EACH (piece, &charging->pieces) {
    Track *track = &charging->tracks[piece->location];
    if (--track->links[piece->wait].n_heirs == 0)
      enqueue(charging, piece->location);
    piece->ticks = piece->wait < track->n_left ? piece->ticks : 0;
    waited += (double)piece->ticks;
  }
  if (!has_cost)
    return;
  skew_work_add_handed_over(
      charging->work, location,
      skew_waits_count_ended(charging->waits,
                             (SkewEventRef){location, charging->points[location][index].waiter},
                             &near),
      index, -1, NULL);

  double whole = waited + find_excess(charging, location, index, waited);
  SKEW_FOR_EACH (excess, &charging->excess)
    charge_path(charging, location, wait, own, *excess, whole);
  SKEW_FOR_EACH (piece, &charging->pieces) {
    Link *link = &charging->tracks[piece->location].links[piece->wait];
    double rate = (double)piece->ticks /
                  (double)charging->waits->of_location[piece->location].at[piece->wait].length /
                  whole;

    if (piece->ticks)
      add_change(charging, link, rate);
    if (piece->ticks && piece->wait)
      add_change(charging, link - 1, -rate);
  }
}

static void
charge_last(Charging *charging, guint32 location)
{
  guint32 index = --charging->tracks[location].n_left;
  const SkewWait *wait = &charging->waits->of_location[location].at[index];
  const SkewWaitSite *site = skew_waits_get_site(charging->waits, location, index);
  const Link *link = &charging->tracks[location].links[index];
  Track *cause = &charging->tracks[wait->cause.location];
  Own own = measure_own(charging, location, wait, site);

  if (is_between_processes(charging, location, wait)) {
    charge_between_processes(charging, location, index, own);
    return;
  }
  if (link->first < link->end && --cause->links[link->end - 1].n_heirs == 0)
    enqueue(charging, wait->cause.location);
  if (!(gather_costs(charging, location, index, own) > 0))
    return;

  guint32 end = MAX(MIN(link->end, cause->n_left), link->first);
  double waited = (double)(cause->links[end].sum_before - cause->links[link->first].sum_before);
  double whole = waited + find_excess(charging, location, index, waited);
  for (guint32 i = 0; i < charging->excess.len; i++)
    charge_path(charging, location, wait, own, charging->excess.at[i], whole);
  if (link->first < end)
    add_change(charging, &cause->links[end - 1], 1 / whole);
  if (link->first < end && link->first)
    add_change(charging, &cause->links[link->first - 1], -1 / whole);
}

static gboolean
charge_all(Charging *charging, SkewProgress *progress, GError **error)
{
  guint32 n = charging->waits->timing->n_locations;

  for (guint32 location = 0; location < n; location++)
    enqueue(charging, location);
  for (guint32 unfinished = 0, n_unreported = 0; unfinished < n;) {
    /* Faulty clocks can make waits seem to cause each other. */
    gboolean forces = g_queue_is_empty(&charging->queue);
    Track *track = forces ? &charging->tracks[unfinished] : g_queue_pop_head(&charging->queue);
    guint32 location = track - charging->tracks, n_charged = 0;

    track->is_queued = FALSE;
    for (; n_charged < WAITS_PER_TURN && track->n_left &&
           (forces || !track->links[track->n_left - 1].n_heirs);
         forces = FALSE, n_charged++)
      charge_last(charging, location);
    if (n_charged == WAITS_PER_TURN)
      enqueue(charging, location);
    n_unreported += n_charged;
    if (n_unreported >= WAITS_PER_TURN && !skew_progress_advance(progress, n_unreported, error))
      return FALSE;
    n_unreported = n_unreported < WAITS_PER_TURN ? n_unreported : 0;
    while (unfinished < n && !charging->tracks[unfinished].n_left)
      unfinished++;
  }
  return TRUE;
}

gboolean
skew_blame(const SkewScope *scope, SkewSide side, const SkewWaits *waits,
           guint8 *const *blind_spots, const SkewSymptoms *symptoms, SkewBlames *blames,
           SkewProgress *progress, GError **error)
{
  g_autoptr(SkewWork) work = skew_work_new(waits, blind_spots);
  g_autofree Track *tracks = g_new(Track, waits->timing->n_locations);
  g_autofree Cost *costs = g_new(Cost, symptoms->len);
  Charging charging = {scope,
                       side,
                       waits,
                       blind_spots,
                       symptoms,
                       skew_sync_points_new(waits),
                       work,
                       tracks,
                       .blames = blames,
                       .costs = costs,
                       skew_trace_hands_over_communication(scope->trace)};

  link_waits(&charging);
  gboolean done = charge_all(&charging, progress, error);
  for (guint32 location = 0; location < waits->timing->n_locations; location++) {
    for (guint32 i = 0; i < tracks[location].n_left; i++)
      g_free(tracks[location].links[i].change);
    g_free(tracks[location].links);
    g_free(tracks[location].rate);
  }
  skew_sync_points_free(charging.points);
  skew_index_map_clear(&charging.index_of_key);
  g_queue_clear(&charging.queue);
  g_free(charging.excess.at);
  g_free(charging.pieces.at);
  return done;
}

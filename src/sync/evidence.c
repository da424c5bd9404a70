#include "sync/evidence.h"

#include "model/parallel.h"
#include "sync/dial.h"
#include "sync/hubs.h"
#include "sync/sampling.h"

/* Of messages, or of members of collectives. */
#define PIECE_SIZE (1 << 17)
/* The events of neighbouring links lie far apart in memory. */
#define PREFETCH_DISTANCE 16

/* Some neighbouring links, or collectives. */
typedef struct {
  gboolean of_links;
  guint32 first, end;
  guint32 first_crowd;
} Piece;

typedef SKEW_VECTOR(Piece) Pieces;

typedef struct {
  SkewEventRef cause, effect;
  double delay;
} Finding;

typedef SKEW_VECTOR(Finding) Findings;

/* One thread's way through a piece. It reports to `func`, or else keeps the tightest. */
typedef struct {
  const SkewFit *fit;
  guint32 stride;
  SkewEvidenceFunc *func;
  gpointer data;
  SkewDial *dials;                         /* [location] */
  SKEW_VECTOR(SkewReading) entries, exits; /* [member] of the collective at hand */
  SkewIndexMap slots;
  Findings findings;
} Walk;

static Pieces
list_pieces(const SkewFit *fit)
{
  const SkewCausality *causality = fit->causality;
  /* Each piece sets up a dial for every location. */
  guint64 size = MAX(PIECE_SIZE, (guint64)16 * fit->timing->n_locations);
  Pieces pieces = {0};

  for (guint64 first = 0; first < causality->n_links; first += size)
    skew_vector_push(&pieces, (Piece){TRUE, first, MIN(first + size, causality->n_links)});
  for (guint32 end = 0, crowd = 0; end < causality->collectives.len;) {
    guint32 first = end;
    while (crowd < fit->crowds.len && fit->crowds.at[crowd].collective < first)
      crowd++;
    for (guint64 n_members = 0; end < causality->collectives.len && n_members < size; end++)
      n_members += causality->collectives.at[end].n_members;
    skew_vector_push(&pieces, (Piece){FALSE, first, end, crowd});
  }
  return pieces;
}

static inline SkewReading
read_event(const Walk *walk, guint32 location, guint32 event)
{
  return skew_dial_read(&walk->dials[location], walk->fit, (SkewEventRef){location, event});
}

static inline void
report(Walk *walk, const SkewReading *cause, const SkewReading *effect, gboolean is_message)
{
  if (walk->func) {
    walk->func(cause->event, effect->event, is_message, walk->data);
    return;
  }
  guint64 clocks = (guint64)cause->clock << 32 | effect->clock,
          within = cause->window | (cause->n_steps + effect->n_steps) << 8;
  guint32 slot = skew_index_map_get(&walk->slots, clocks, within);
  Finding finding = {cause->event, effect->event, effect->aligned - cause->aligned};

  if (G_UNLIKELY(slot == SKEW_NONE)) {
    *skew_index_map_insert(&walk->slots, clocks, within) = walk->findings.len;
    skew_vector_push(&walk->findings, finding);
  } else if (finding.delay < walk->findings.at[slot].delay) {
    walk->findings.at[slot] = finding;
  }
}

static void
walk_links(Walk *walk, const Piece *piece)
{
  const SkewLocation *locations = walk->fit->trace->locations.at;
  const SkewCausality *causality = walk->fit->causality;
  gint64 *const *times = walk->fit->timing->times;

  for (guint32 i = piece->first; i < piece->end; i++) {
    const SkewMessage *link = &causality->links[i];
    if (walk->stride == 1 && i + PREFETCH_DISTANCE < piece->end) {
      const SkewMessage *ahead = link + PREFETCH_DISTANCE;
      __builtin_prefetch(&times[ahead->send.location][ahead->send.event]);
      __builtin_prefetch(&times[ahead->receive.location][ahead->receive.event]);
    }
    if (!skew_sampling_takes_link(causality, i, walk->stride) ||
        locations[link->send.location].process == locations[link->receive.location].process)
      continue;
    SkewReading send = read_event(walk, link->send.location, link->send.event),
                receive = read_event(walk, link->receive.location, link->receive.event);
    report(walk, &send, &receive, TRUE);
  }
}

/* The latest entry or the earliest exit, and the runner-up among those on another clock. */
typedef struct {
  const SkewReading *best, *second;
} Extreme;

static inline void
offer(Extreme *extreme, const SkewReading *reading, double sign)
{
  if (!extreme->best || sign * reading->aligned > sign * extreme->best->aligned) {
    if (extreme->best && reading->clock != extreme->best->clock)
      extreme->second = extreme->best;
    extreme->best = reading;
  } else if (reading->clock != extreme->best->clock &&
             (!extreme->second || sign * reading->aligned > sign * extreme->second->aligned)) {
    extreme->second = reading;
  }
}

/* Pairs each exit with the latest entry that it waits for or, `mirrored`, each entry with the
 * earliest exit that waits for it. */
G_ALWAYS_INLINE static inline void
walk_star(Walk *walk, const SkewCollective *collective, gboolean mirrored)
{
  const SkewMember *members = &walk->fit->causality->members.at[collective->first_member];
  const SkewReading *hubs = mirrored ? walk->exits.at : walk->entries.at,
                    *spokes = mirrored ? walk->entries.at : walk->exits.at;
  guint32 n = collective->n_members, hub_role = mirrored ? SKEW_ROLE_WAITS : SKEW_ROLE_GIVES;
  guint32 spoke_role = mirrored ? SKEW_ROLE_GIVES : SKEW_ROLE_WAITS, n_offered = 0;
  Extreme extreme = {0};

  for (guint32 i = 0; i < n; i++) {
    for (; n_offered < (collective->operation == SKEW_OPERATION_SCAN ? i : n); n_offered++) {
      guint32 member = mirrored ? n - 1 - n_offered : n_offered;
      if (members[member].role & hub_role)
        offer(&extreme, &hubs[member], mirrored ? -1 : 1);
    }
    guint32 member = mirrored ? n - 1 - i : i;
    const SkewReading *spoke = &spokes[member];
    const SkewReading *hub =
        extreme.best && extreme.best->clock == spoke->clock ? extreme.second : extreme.best;
    if (hub && (members[member].role & spoke_role))
      report(walk, mirrored ? spoke : hub, mirrored ? hub : spoke, FALSE);
  }
}

static void
walk_hub(Walk *walk, const SkewCollective *collective, SkewEventRef event)
{
  const SkewMember *members = &walk->fit->causality->members.at[collective->first_member];
  SkewReading hub = {event, walk->fit->clock_of[event.location],
                     .aligned = skew_fit_get_aligned_time(walk->fit, event)};

  for (guint32 i = 0; i < collective->n_members; i++) {
    walk->entries.at[i].window = 0;
    if (members[i].role & SKEW_ROLE_GIVES)
      report(walk, &walk->entries.at[i], &hub, FALSE);
    if (members[i].role & SKEW_ROLE_WAITS)
      report(walk, &hub, &walk->exits.at[i], FALSE);
  }
}

static void
read_members(Walk *walk, const SkewCollective *collective)
{
  const SkewMember *members = &walk->fit->causality->members.at[collective->first_member];

  walk->entries.len = walk->exits.len = 0;
  for (guint32 i = 0; i < collective->n_members; i++) {
    if (collective->first_member + i + PREFETCH_DISTANCE < walk->fit->causality->members.len) {
      const SkewMember *ahead = &members[i + PREFETCH_DISTANCE];
      __builtin_prefetch(&walk->fit->timing->times[ahead->location][ahead->exit]);
    }
    skew_vector_push(&walk->entries, read_event(walk, members[i].location, members[i].entry));
    skew_vector_push(&walk->exits, read_event(walk, members[i].location, members[i].exit));
  }
}

static void
walk_collectives(Walk *walk, const Piece *piece)
{
  const SkewFit *fit = walk->fit;

  for (guint32 i = piece->first, crowd = piece->first_crowd; i < piece->end; i++) {
    const SkewCollective *collective = &fit->causality->collectives.at[i];
    const SkewCrowd *sampled = crowd < fit->crowds.len && fit->crowds.at[crowd].collective == i
                                   ? &fit->crowds.at[crowd++]
                                   : NULL;
    if (!sampled &&
        (!skew_sampling_takes(i, walk->stride) || skew_fit_is_crowded(fit, collective) ||
         skew_operation_is_of_threads(collective->operation)))
      continue;
    read_members(walk, collective);
    if (sampled && sampled->hub.location != SKEW_NONE) {
      walk_hub(walk, collective, sampled->hub);
    } else {
      walk_star(walk, collective, FALSE);
      walk_star(walk, collective, TRUE);
    }
  }
}

static Findings
walk_piece(const SkewFit *fit, const Piece *piece, guint32 stride, SkewEvidenceFunc *func,
           gpointer data)
{
  if (!skew_progress_advance(fit->progress, 0, NULL))
    return (Findings){0};

  g_autofree SkewDial *dials = g_new0(SkewDial, fit->timing->n_locations);
  Walk walk = {fit, stride, func, data, dials};
  (piece->of_links ? walk_links : walk_collectives)(&walk, piece);
  g_free(walk.entries.at);
  g_free(walk.exits.at);
  skew_index_map_clear(&walk.slots);
  return walk.findings;
}

void
skew_fit_visit_evidence(const SkewFit *fit, SkewEvidenceFunc *func, gpointer data)
{
  Pieces pieces = list_pieces(fit);

  for (guint32 i = 0; i < pieces.len; i++)
    walk_piece(fit, &pieces.at[i], 1, func, data);
  g_free(pieces.at);
}

typedef struct {
  const SkewFit *fit;
  guint32 stride;
  Pieces pieces;
  Findings *findings; /* [piece] */
} Sifting;

static gboolean
sift_piece(guint32 piece, gpointer data, GError **error)
{
  const Sifting *sifting = data;
  sifting->findings[piece] =
      walk_piece(sifting->fit, &sifting->pieces.at[piece], sifting->stride, NULL, NULL);
  return TRUE;
}

void
skew_fit_visit_tightest(const SkewFit *fit, guint32 stride, SkewEvidenceFunc *func, gpointer data)
{
  Pieces pieces = list_pieces(fit);
  g_autofree Findings *findings = g_new0(Findings, pieces.len);

  skew_parallel_for(pieces.len, sift_piece, &(Sifting){fit, stride, pieces, findings}, NULL);
  for (guint32 i = 0; i < pieces.len; i++) {
    for (guint32 j = 0; j < findings[i].len; j++)
      func(findings[i].at[j].cause, findings[i].at[j].effect, pieces.at[i].of_links, data);
    g_free(findings[i].at);
  }
  g_free(pieces.at);
}

#include "sync/bounds.h"

#include "sync/dial.h"
#include "sync/evidence.h"
#include "sync/sampling.h"

#include <math.h>

/* Neighbouring windows are merged until no more bounds than this remain. */
#define MAX_BOUNDS 40000
#define MAX_MERGES 7
#define MAX_SINGLES 200
/* Which message of a window is tightest depends only on the rates of the clocks, and an estimate
 * that moves less than this over the whole run hardly changes those. Which member of a collective
 * is tightest also depends on their offsets. */
#define MAX_MESSAGE_MOVE_NS 10000
#define MAX_MEMBER_MOVE_NS 1000
/* Slacks that differ by less than this are equally tight. */
#define LEAST_TELLING_NS 500

typedef struct {
  SkewFit *fit;
  SkewIndexMap slots; /* from clocks and window to the bound */
  SkewDial *dials;    /* [location] */
  guint32 n_singles;  /* how many more violated bounds may have a slot of their own */
} Gatherer;

static guint64
get_clocks_key(const SkewBound *bound)
{
  return (guint64)bound->from << 32 | bound->to;
}

static void
keep_tightest(SkewEventRef cause, SkewEventRef effect, gboolean is_message, gpointer data)
{
  Gatherer *gatherer = data;
  SkewFit *fit = gatherer->fit;
  SkewBound bound = {cause,
                     effect,
                     fit->clock_of[cause.location],
                     fit->clock_of[effect.location],
                     skew_fit_get_own_time(fit, cause),
                     skew_fit_get_own_time(fit, effect),

                     .is_message = is_message};

  if (!skew_fit_has_hub(fit, &bound))
    bound.window = skew_dial_read(&gatherer->dials[cause.location], fit, cause).window;
  bound.slack = bound.found_slack = skew_fit_get_slack(fit, &bound);

  guint64 within =
      bound.window | (skew_fit_count_steps(fit, cause) + skew_fit_count_steps(fit, effect)) << 8;
  if (gatherer->n_singles && is_message && skew_fit_is_violation(fit, bound.slack))
    within = (guint64)gatherer->n_singles-- << 32;

  guint32 *slot = skew_index_map_insert(&gatherer->slots, get_clocks_key(&bound), within);
  if (*slot == SKEW_NONE) {
    *slot = fit->bounds.len;
    skew_vector_push(&fit->bounds, bound);
  } else if (bound.slack < fit->bounds.at[*slot].slack) {
    fit->bounds.at[*slot] = bound;
  }
}

static int
compare_clocks(const SkewBound *a, const SkewBound *b)
{
  return a->from != b->from ? SKEW_COMPARE(a->from, b->from) : SKEW_COMPARE(a->to, b->to);
}

static int
compare_windows(const void *a, const void *b)
{
  int order = compare_clocks(a, b);
  return order ? order
               : SKEW_COMPARE(((const SkewBound *)a)->window, ((const SkewBound *)b)->window);
}

static int
compare_times(const void *a, const void *b)
{
  const SkewBound *first = a, *second = b;
  int order = SKEW_COMPARE(first->sent, second->sent);
  return order ? order : SKEW_COMPARE(first->received, second->received);
}

static void
merge_windows(SkewFit *fit)
{
  guint32 n = 0;

  for (guint32 i = 0; i < fit->bounds.len; i++) {
    SkewBound bound = fit->bounds.at[i];
    bound.window /= 2;
    if (!n || compare_windows(&fit->bounds.at[n - 1], &bound))
      fit->bounds.at[n++] = bound;
    else if (bound.slack < fit->bounds.at[n - 1].slack)
      fit->bounds.at[n - 1] = bound;
  }
  fit->bounds.len = n;
}

/* Messages within one clock bound nothing, but show how fast a message can be. */
static void
take_inner_delay(SkewFit *fit)
{
  SkewNumbers delays = {0};
  guint32 n = 0;

  for (guint32 i = 0; i < fit->bounds.len; i++) {
    const SkewBound *bound = &fit->bounds.at[i];
    if (bound->from != bound->to)
      fit->bounds.at[n++] = *bound;
    else if (bound->received >= bound->sent)
      skew_vector_push(&delays, bound->slack);
  }
  fit->bounds.len = n;
  fit->inner_delay = skew_numbers_find_quantile(&delays, 0.25);
  g_free(delays.at);
}

static void
list_edges(SkewFit *fit)
{
  SkewBound *bounds = fit->bounds.at;

  fit->edges.len = 0;
  for (guint32 i = 0; i < fit->n_nodes; i++)
    fit->clocks[i].bounds.len = 0;
  for (guint32 first = 0, end = 0; first < fit->bounds.len; first = end) {
    for (; end < fit->bounds.len && !compare_clocks(&bounds[first], &bounds[end]); end++) {
      skew_vector_push(&fit->clocks[bounds[end].from].bounds, end);
      skew_vector_push(&fit->clocks[bounds[end].to].bounds, end);
    }
    qsort(bounds + first, end - first, sizeof *bounds, compare_times);
    skew_vector_push(&fit->edges, (SkewEdge){bounds[first].from, bounds[first].to, first, end});
  }
}

static void
claim_group(SkewFit *fit, guint32 anchor)
{
  SkewIndices pending = {0};
  SkewFitClock *own = &fit->clocks[anchor];

  own->anchor = anchor;
  own->fixed = TRUE;
  own->knots.len = 1;
  own->knots.at[0] = (SkewKnot){0};
  skew_vector_push(&pending, anchor);
  while (pending.len) {
    guint32 index = pending.at[--pending.len];
    const SkewIndices *bounds = &fit->clocks[index].bounds;
    for (guint32 i = 0; i < bounds->len; i++) {
      const SkewBound *bound = &fit->bounds.at[bounds->at[i]];
      guint32 other = bound->from == index ? bound->to : bound->from;
      if (fit->clocks[other].anchor == SKEW_NONE) {
        fit->clocks[other].anchor = anchor;
        skew_vector_push(&pending, other);
      }
    }
  }
  g_free(pending.at);
}

static void
choose_anchors(SkewFit *fit)
{
  for (guint32 i = 0; i < fit->n_nodes; i++) {
    fit->clocks[i].fixed &= fit->clocks[i].anchor != i;
    fit->clocks[i].anchor = SKEW_NONE;
  }
  claim_group(fit, fit->reference);
  for (guint32 i = 0; i < fit->n_nodes; i++)
    if (fit->clocks[i].anchor == SKEW_NONE)
      claim_group(fit, i);
}

static void
replace_bounds(SkewFit *fit, SkewGathering how)
{
  g_autofree SkewDial *dials = g_new0(SkewDial, fit->timing->n_locations);
  g_autofree SkewBound *earlier = fit->bounds.at;
  Gatherer gatherer = {fit, .dials = dials,
                       .n_singles = how == SKEW_GATHER_EACH_VIOLATION ? MAX_SINGLES : 0};
  guint32 n_earlier = fit->bounds.len, n_of_hubs = 0;

  fit->bounds.at = NULL;
  skew_vector_clear(&fit->bounds);
  /* What was tight on an earlier estimate still holds, and keeps the next from swinging back. */
  for (guint32 i = 0; i < n_earlier; i++)
    if (!earlier[i].is_message)
      keep_tightest(earlier[i].cause, earlier[i].effect, FALSE, &gatherer);
  if (how == SKEW_GATHER_EACH_VIOLATION)
    skew_fit_visit_evidence(fit, keep_tightest, &gatherer);
  else
    skew_fit_visit_tightest(
        fit, how == SKEW_GATHER_ROUGHLY ? skew_sampling_get_stride(fit->causality) : 1,
        keep_tightest, &gatherer);
  skew_index_map_clear(&gatherer.slots);
  skew_vector_sort(&fit->bounds, compare_windows);
  take_inner_delay(fit);

  for (guint32 i = 0; i < fit->bounds.len; i++)
    n_of_hubs += skew_fit_has_hub(fit, &fit->bounds.at[i]);
  for (int i = 0; i < MAX_MERGES && fit->bounds.len > MAX_BOUNDS + n_of_hubs; i++)
    merge_windows(fit);
  list_edges(fit);
  fit->is_sifted = how == SKEW_GATHER_TIGHTEST;
}

static gboolean
are_still_tightest(const SkewFit *fit)
{
  if (!fit->is_sifted || skew_sampling_get_stride(fit->causality) == 1)
    return FALSE;
  for (guint32 i = 0; i < fit->bounds.len; i++) {
    const SkewBound *bound = &fit->bounds.at[i];
    double harmless = bound->is_message ? MAX_MESSAGE_MOVE_NS
                                        : MAX_MEMBER_MOVE_NS + fmax(bound->found_slack / 2, 0);
    if (fabs(skew_fit_get_slack(fit, bound) - bound->found_slack) > harmless)
      return FALSE;
  }
  return TRUE;
}

void
skew_fit_gather_bounds(SkewFit *fit, SkewGathering how)
{
  if (how != SKEW_GATHER_TIGHTEST || !are_still_tightest(fit))
    replace_bounds(fit, how);
  for (guint32 i = 0; i < fit->bounds.len; i++) {
    SkewBound *bound = &fit->bounds.at[i];
    bound->slack = skew_fit_get_slack(fit, bound);
    bound->say = 1;
    bound->set_aside =
        skew_fit_is_violation(fit, bound->slack) &&
        skew_index_map_get(&fit->set_aside, get_clocks_key(bound), bound->window) != SKEW_NONE;
  }
  choose_anchors(fit);
}

void
skew_fit_set_violated_aside(SkewFit *fit)
{
  skew_index_map_clear(&fit->set_aside);
  for (guint32 i = 0; i < fit->bounds.len; i++) {
    SkewBound *bound = &fit->bounds.at[i];
    bound->set_aside = skew_fit_is_violation(fit, bound->slack);
    if (bound->set_aside)
      *skew_index_map_insert(&fit->set_aside, get_clocks_key(bound), bound->window) = i;
  }
}

/* The bounds share one say. Those that are about equally tight share it evenly, as a single one
 * would tilt the curve. */
static void
favour_tightest(SkewBound *bounds, guint32 n)
{
  double total = 0;

  for (guint32 i = 0; i < n; i++) {
    bounds[i].say = bounds[i].set_aside ? 0 : pow(fabs(bounds[i].slack) + LEAST_TELLING_NS, -4);
    total += bounds[i].say;
  }
  for (guint32 i = 0; i < n && total > 0; i++)
    bounds[i].say /= total;
}

void
skew_fit_favour_tightest(SkewFit *fit)
{
  for (guint32 i = 0; i < fit->edges.len; i++) {
    const SkewEdge *edge = &fit->edges.at[i];
    const SkewFitClock *from = &fit->clocks[edge->from], *to = &fit->clocks[edge->to];
    guint32 n_unknowns = MAX(from->knots.len, to->knots.len) + from->steps.len + to->steps.len;
    guint32 n = edge->end - edge->first, n_stretches = edge->pressed ? 0 : 2 * n_unknowns;

    for (guint32 j = 0; j < n_stretches; j++)
      favour_tightest(fit->bounds.at + edge->first + j * n / n_stretches,
                      (j + 1) * n / n_stretches - j * n / n_stretches);
  }
}

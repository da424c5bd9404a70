#include "sync/fit/curves.h"

#include <math.h>

SkewCurves *
skew_curves_new(const SkewTrace *trace, guint32 *clock_of, guint32 n_clocks)
{
  const SkewTiming *recorded = trace->original;
  SkewCurves *curves = g_new(SkewCurves, 1);

  *curves = (SkewCurves){n_clocks, g_new(SkewCurve, n_clocks), clock_of,
                         g_new(guint32, recorded->n_locations), trace->subdomain};
  for (guint32 i = 0; i < n_clocks; i++)
    curves->at[i] = (SkewCurve){.start = recorded->end, .end = recorded->start};
  for (guint32 i = 0; i < recorded->n_locations; i++) {
    SkewCurve *curve = &curves->at[clock_of[i]];
    curves->index_of[i] = curve->locations.len;
    skew_vector_push(&curve->locations, i);
    if (recorded->n_events[i]) {
      curve->start = MIN(curve->start, recorded->times[i][0]);
      curve->end = MAX(curve->end, recorded->times[i][recorded->n_events[i] - 1]);
    }
  }
  for (SkewCurve *curve = curves->at; curve < curves->at + n_clocks; curve++)
    skew_vector_push(&curve->knots, (SkewKnot){curve->start, curve->start});
  return curves;
}

void
skew_curve_clear(SkewCurve *curve)
{
  SKEW_FOR_EACH (step, &curve->steps)
    g_free(step->crossings);
  skew_vector_clear(&curve->steps);
  skew_vector_clear(&curve->knots);
}

void
skew_curves_free(SkewCurves *curves)
{
  for (guint32 i = 0; i < curves->n_clocks; i++) {
    skew_curve_clear(&curves->at[i]);
    g_free(curves->at[i].locations.at);
  }
  g_free(curves->at);
  g_free(curves->clock_of);
  g_free(curves->index_of);
  g_free(curves);
}

SkewKnot
skew_knots_invert(const SkewKnots *knots, gint64 aligned)
{
  guint32 next = SKEW_BISECT(k, 0, knots->len, knots->at[k].aligned < aligned);
  SkewKnot knot = knots->at[next ? next - 1 : 0];
  double length = (double)(aligned - knot.aligned);

  if (next && next < knots->len)
    length *= (double)(knots->at[next].position - knot.position) /
              (double)(knots->at[next].aligned - knot.aligned);
  return (SkewKnot){skew_time_add(knot.position, skew_round(length)), aligned, knot.shift,
                    knot.deviation};
}

void
skew_knots_append(SkewKnots *knots, SkewKnot knot)
{
  if (!knots->len || knot.position > skew_vector_last(knots).position)
    skew_vector_push(knots, knot);
}

void
skew_knots_replace(SkewKnots *knots, SkewKnots others)
{
  g_free(knots->at);
  *knots = others;
}

SKEW_DEFINE_ORDER(compare_knots, SkewKnot, SKEW_BY(position))

void
skew_knots_merge(SkewKnots *knots, SkewKnots others)
{
  SKEW_FOR_EACH (knot, knots)
    skew_vector_push(&others, *knot);
  skew_vector_sort(&others, compare_knots);
  knots->len = 0;
  SKEW_FOR_EACH (knot, &others)
    skew_knots_append(knots, *knot);
  g_free(others.at);
}

void
skew_curves_make_monotonic(SkewCurves *curves)
{
  for (SkewCurve *curve = curves->at; curve < curves->at + curves->n_clocks; curve++) {
    SkewKnots knots = {0};
    SKEW_FOR_EACH (knot, &curve->knots) {
      gint64 top = knots.len ? skew_vector_last(&knots).aligned : G_MININT64;
      if (knots.len && knot[-1].aligned < top && knot->aligned > top)
        skew_knots_append(&knots, skew_knots_invert(&(SkewKnots){knot - 1, 2}, top));
      skew_knots_append(&knots, (SkewKnot){knot->position, MAX(knot->aligned, top), knot->shift});
    }
    skew_knots_replace(&curve->knots, knots);
  }
}

gboolean
skew_curve_steps_back(const SkewCurve *curve)
{
  SKEW_FOR_EACH (step, &curve->steps)
    if (step->overlap)
      return TRUE;
  return FALSE;
}

const SkewStep *
skew_curve_find_step(const SkewCurve *curve, const SkewKnot *knot)
{
  guint32 i = SKEW_BISECT(k, 0, curve->steps.len, curve->steps.at[k].position < knot->position);
  return i < curve->steps.len && curve->steps.at[i].position == knot->position ? &curve->steps.at[i]
                                                                               : NULL;
}

guint32
skew_curves_count_steps(const SkewCurves *curves, SkewEventRef event)
{
  const SkewCurve *curve = &curves->at[curves->clock_of[event.location]];
  guint32 index = curves->index_of[event.location];
  return SKEW_BISECT(k, 0, curve->steps.len,
                     curve->steps.at[k].crossings[index].event <= event.event);
}

gint64
skew_curves_get_position(const SkewCurves *curves, SkewEventRef event, gint64 recorded)
{
  const SkewCurve *curve = &curves->at[curves->clock_of[event.location]];
  guint32 n = skew_curves_count_steps(curves, event);
  return skew_time_add(recorded, n ? curve->steps.at[n - 1].shift : 0);
}

static gint64
align(gconstpointer model, SkewEventRef event, gint64 recorded, SkewSegment *segment)
{
  const SkewCurves *curves = model;
  const SkewCurve *curve = &curves->at[curves->clock_of[event.location]];
  guint32 n = skew_curves_count_steps(curves,
                                      skew_subdomain_find_original(curves->subdomain, event)),
          index = curves->index_of[event.location];
  gint64 shift = n ? curve->steps.at[n - 1].shift : 0, position = skew_time_add(recorded, shift);
  SkewKnot *from = NULL;
  gint64 time = skew_knots_follow(&curve->knots, &from, position).aligned;
  gboolean is_early = position < from->position,
           is_within = !is_early && from < &skew_vector_last(&curve->knots);

  *segment = is_within ? (SkewSegment){0,
                                       0,
                                       from->position - shift,
                                       from[1].position - from->position,
                                       from->aligned,
                                       skew_knot_get_rate(from, from + 1)}
                       : skew_segment_level(recorded, time,
                                            (is_early ? from->position : SKEW_TIME_MAX) - position);
  if (fabs(segment->rate) >= 0.5 || position != (__int128)recorded + shift)
    segment->width = 0;
  event.event = n ? curve->steps.at[n - 1].crossings[index].event : 0;
  segment->first_event = skew_subdomain_count_before(curves->subdomain, event);
  event.event = n < curve->steps.len ? curve->steps.at[n].crossings[index].event : G_MAXUINT32;
  segment->n_events = skew_subdomain_count_before(curves->subdomain, event) - segment->first_event;
  return time;
}

SkewTimeMap
skew_curves_get_map(const SkewCurves *curves)
{
  return (SkewTimeMap){align, curves};
}

#include "ui/state/shown-scope.h"

#include "view/scope-filter.h"

/* Observers hear that another trace has cleared the filter before the range has turned to it. */
static gboolean
is_zoomed(SkewViewState *state)
{
  const SkewScene *counted = skew_view_state_get_axis(state).scene;

  return counted && counted->trace == skew_view_state_get_scene(state)->trace &&
         !skew_range_equal(skew_view_state_get_range(state), skew_view_state_get_bounds(state));
}

static void
limit(SkewShownScope *shown, SkewViewState *state)
{
  if (is_zoomed(state)) {
    SkewRange range = skew_view_state_get_range_in(state, shown->scenes[shown->scope.leading]);
    shown->scope.from = range.from;
    shown->scope.to = range.to;
  }
  shown->filter = (SkewFilter *)skew_view_state_get_filter(state);
  skew_scope_set_filter(&shown->scope, shown->filter);
}

SkewShownScope
skew_shown_scope(SkewViewState *state, gboolean of_original)
{
  SkewDocument *document = skew_view_state_get_document(state);
  const SkewVersion *before =
      (of_original ? skew_document_get_original : skew_document_get_before)(document);
  const SkewVersion *after = skew_document_get_corrected(document);
  if (!before)
    return (SkewShownScope){0};

  /* While a trace is read again the two can be of different readings. */
  SkewScene *first = before->scene,
            *second = after && after->scene->trace == first->trace ? after->scene : NULL;
  SkewShownScope shown = {
      {first, second},
      skew_scope(first->trace, first->causality, first->timing, second ? second->timing : NULL)};
  shown.scope.wait_sites = first->waits.all->sites;
  shown.scope.gaps = second ? second->gaps : NULL;
  shown.scope.clocks = second ? after->session->clocks : NULL;
  if (skew_view_state_get_scene(state) != second)
    shown.scope.leading = SKEW_BEFORE;
  limit(&shown, state);
  return shown;
}

SkewShownScope
skew_shown_scope_in(SkewViewState *state, const SkewScene *scene)
{
  if (!scene)
    return (SkewShownScope){0};

  SkewShownScope shown = {{(SkewScene *)scene},
                          skew_scope(scene->trace, scene->causality, scene->timing, NULL)};
  limit(&shown, state);
  return shown;
}

void
skew_shown_scope_hold(SkewShownScope *shown)
{
  for (int side = 0; side < SKEW_N_SIDES; side++)
    skew_scene_ref(shown->scenes[side]);
  skew_filter_ref(shown->filter);
}

void
skew_shown_scope_release(SkewShownScope *shown)
{
  for (int side = 0; side < SKEW_N_SIDES; side++)
    skew_scene_unref(shown->scenes[side]);
  skew_filter_unref(shown->filter);
}

gboolean
skew_shown_scope_equal(const SkewShownScope *a, const SkewShownScope *b, SkewScopeLimits limits)
{
  return a->scenes[SKEW_BEFORE] == b->scenes[SKEW_BEFORE] &&
         a->scenes[SKEW_AFTER] == b->scenes[SKEW_AFTER] && a->scope.leading == b->scope.leading &&
         a->scope.region == b->scope.region &&
         (!a->scope.trace || skew_scope_limits_equal(&a->scope, &b->scope, limits));
}

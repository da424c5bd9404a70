#include "render/timeline/timeline.h"

/* With more breaks than this, a linked pane follows only the lanes in view. */
#define MAX_LINKED_FOLDS 7

SkewTimelineMargins
skew_timeline_margins(const SkewArrangement *arrangement, const SkewNamedMarks *marks, int width)
{
  return (SkewTimelineMargins){skew_fit_names_width(arrangement, width), SKEW_CAPTION_HEIGHT,
                               marks && marks->len > 0 ? SKEW_FLAGS_HEIGHT : 0, SKEW_KEY_HEIGHT};
}

SkewTimeline *
skew_timeline_new_copy(const SkewTimeline *timeline)
{
  SkewTimeline *copy = g_memdup2(timeline, sizeof *timeline);
  for (SkewPane *pane = copy->panes; pane < copy->panes + copy->n_panes; pane++) {
    pane->scene = skew_scene_ref(pane->scene);
    pane->before = skew_scene_ref(pane->before);
    pane->note = g_strdup(pane->note);
    pane->title = g_strdup(pane->title);
  }
  copy->judge = skew_scene_ref(copy->judge);
  if (copy->bands.kind)
    copy->bands.kind->ref((gpointer)copy->bands.source);
  copy->lanes = skew_lanes_ref(copy->lanes);
  copy->font_family = g_strdup(copy->font_family);
  copy->coloring = skew_coloring_ref(copy->coloring);
  copy->marks = skew_named_marks_ref(copy->marks);
  copy->subject = skew_subject_ref(copy->subject);
  return copy;
}

void
skew_timeline_free(SkewTimeline *timeline)
{
  for (SkewPane *pane = timeline->panes; pane < timeline->panes + timeline->n_panes; pane++) {
    if (pane->scene)
      skew_scene_unref((SkewScene *)pane->scene);
    if (pane->before)
      skew_scene_unref((SkewScene *)pane->before);
    g_free((char *)pane->note);
    g_free((char *)pane->title);
  }
  if (timeline->judge)
    skew_scene_unref((SkewScene *)timeline->judge);
  if (timeline->bands.kind)
    timeline->bands.kind->unref((gpointer)timeline->bands.source);
  skew_lanes_unref((SkewLanes *)timeline->lanes);
  g_free((char *)timeline->font_family);
  if (timeline->subject)
    skew_subject_unref((SkewSubject *)timeline->subject);
  skew_coloring_unref((SkewColoring *)timeline->coloring);
  skew_named_marks_unref((SkewNamedMarks *)timeline->marks);
  g_free(timeline);
}

int
skew_timeline_get_heading_height(const SkewTimeline *timeline)
{
  return timeline->margins.caption + timeline->margins.flags + SKEW_RULER_HEIGHT;
}

int
skew_timeline_get_lane_room(const SkewTimeline *timeline)
{
  return MAX((timeline->height - timeline->margins.key) / (int)MAX(timeline->n_panes, 1) -
                 skew_timeline_get_heading_height(timeline),
             1);
}

int
skew_timeline_get_pane_height(const SkewTimeline *timeline)
{
  return skew_timeline_get_heading_height(timeline) + skew_timeline_get_lane_room(timeline);
}

const SkewPane *
skew_timeline_get_lead(const SkewTimeline *timeline)
{
  for (guint i = timeline->n_panes; i > 0; i--)
    if (timeline->panes[i - 1].scene)
      return &timeline->panes[i - 1];
  return NULL;
}

guint
skew_timeline_find_pane(const SkewTimeline *timeline, double y)
{
  return MIN((guint)(MAX(y, 0) / skew_timeline_get_pane_height(timeline)), timeline->n_panes - 1);
}

int
skew_timeline_get_lanes_top(const SkewTimeline *timeline, guint pane)
{
  return (int)pane * skew_timeline_get_pane_height(timeline) +
         skew_timeline_get_heading_height(timeline);
}

static SkewIndices
get_members_in_view(const SkewTimeline *timeline)
{
  const SkewLanes *lanes = timeline->lanes;
  guint32 first = skew_lanes_find(lanes, timeline->scroll);
  guint32 last =
      skew_lanes_find(lanes, timeline->scroll + skew_timeline_get_lane_room(timeline) - 1);
  if (first == lanes->len)
    return lanes->members;
  guint32 end = last + 1 < lanes->len ? lanes->at[last + 1].first_member : lanes->members.len;
  return (SkewIndices){lanes->members.at + lanes->at[first].first_member,
                       end - lanes->at[first].first_member};
}

SkewAxis
skew_timeline_get_axis(const SkewTimeline *timeline, const SkewPane *pane)
{
  const SkewPane *lead = skew_timeline_get_lead(timeline);
  SkewAxis axis =
      skew_axis(lead->scene, skew_spacing_for(timeline->spacing, lead->scene, lead->corrected),
                timeline->range);
  if (pane == lead)
    return axis;

  SkewSpacing spacing = skew_spacing_for(timeline->spacing, pane->scene, pane->corrected);
  SkewAxis linked = skew_axis_follow(&axis, pane->scene, spacing, &timeline->lanes->members);
  gint64 length = skew_range_get_length(skew_folds_fold_range(&linked.folds, linked.range));
  if (linked.folds.len <= MAX_LINKED_FOLDS &&
      length / (4 * MAX_LINKED_FOLDS) <= skew_range_get_length(axis.range))
    return linked;
  SkewIndices in_view = get_members_in_view(timeline);
  return skew_axis_follow(&axis, pane->scene, spacing, &in_view);
}

SkewAxis
skew_timeline_get_whole_axis(const SkewTimeline *timeline)
{
  const SkewPane *lead = skew_timeline_get_lead(timeline);
  SkewAxis whole = skew_axis_of_run(
      lead->scene, skew_spacing_for(timeline->spacing, lead->scene, lead->corrected));
  SkewAxis other = lead == timeline->panes
                       ? whole
                       : skew_axis_of_run(timeline->panes[0].scene, timeline->spacing);

  whole.range = skew_axis_get_joint_bounds(&whole, &other);
  return whole;
}

SkewFrame
skew_timeline_get_frame(const SkewTimeline *timeline, const SkewPane *pane)
{
  SkewAxis axis = skew_timeline_get_axis(timeline, pane);
  return skew_frame_of_axis(&axis, timeline->lanes, timeline->width - timeline->margins.names,
                            timeline->scroll, skew_timeline_get_lane_room(timeline));
}

gboolean
skew_timeline_find_frame(const SkewTimeline *timeline, double *x, double *y, SkewFrame *frame)
{
  int pane_height = skew_timeline_get_pane_height(timeline);
  if (*y < 0 || *y >= pane_height * timeline->n_panes)
    return FALSE;
  int pane = (int)*y / pane_height;
  double below_ruler = *y - pane * pane_height - skew_timeline_get_heading_height(timeline);
  if (below_ruler < 0 || !timeline->panes[pane].scene)
    return FALSE;
  *frame = skew_timeline_get_frame(timeline, &timeline->panes[pane]);
  *x -= timeline->margins.names;
  *y = below_ruler + frame->top;
  return TRUE;
}

const SkewHostBands *
skew_timeline_get_bands(const SkewTimeline *timeline, const SkewScene *scene)
{
  const SkewPane *lead = skew_timeline_get_lead(timeline);
  /* The original of a consistent trace is its correction. */
  gboolean is_right =
      lead && (lead->corrected ||
               (!scene->violations->len && !scene->n_steps && timeline->judge &&
                skew_scene_get_duration(timeline->judge) == skew_scene_get_duration(scene)));
  return is_right && lead->scene == scene && timeline->bands.trace == scene->trace
             ? &timeline->bands
             : NULL;
}

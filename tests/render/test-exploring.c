#include "render/timeline/frame.h"
#include "render/timeline/overview.h"
#include "support/program.h"
#include "view/choices.h"
#include "view/follow.h"

static SkewScene *
scene_new(const Run *run, const char *options)
{
  if (!options)
    return skew_scene_new(run->trace, run->causality, run->trace->original, NULL, NULL, NULL);
  g_autoptr(SkewCorrection) correction = run_correct(run, options);
  SkewGaps *gaps =
      skew_gaps_new(run->trace, run->trace->original, correction->timing, SKEW_GAP_RULE_DEFAULT);
  return skew_scene_new(run->trace, run->causality, correction->timing, gaps, NULL, NULL);
}

typedef struct {
  SkewItem selection;
  gint64 time;
} Stop;

typedef struct {
  const SkewScene *order;
  const SkewFilter *filter;
  GArray *stops;
} Listing;

static void
add_stop(const Listing *listing, SkewItem selection, SkewEventRef event)
{
  Stop stop = {selection, skew_scene_get_time(listing->order, event)};
  guint32 process = listing->order->trace->locations.at[event.location].process;
  if (skew_filter_shows_process(listing->filter, process))
    g_array_append_val(listing->stops, stop);
}

static int
compare_times(gconstpointer a, gconstpointer b)
{
  return SKEW_COMPARE(((const Stop *)a)->time, ((const Stop *)b)->time);
}

static void
list_matches(const Listing *listing, guint32 index, const char *text)
{
  const SkewTrace *trace = listing->order->trace;
  const SkewLocation *location = &trace->locations.at[index];
  for (guint32 depth = 0; depth < location->levels.len; depth++) {
    for (guint32 i = 0; i < location->levels.at[depth].len; i++) {
      const SkewSlice *slice = &location->levels.at[depth].at[i];
      if (strstr(trace->regions.at[slice->region].name, text))
        add_stop(listing, skew_item_of_slice(trace, index, depth, i),
                 (SkewEventRef){index, slice->begin});
    }
  }
}

/* Sorts `listing`, which is in order of location, and walks the tour both ways beside it. */
static void
assert_tour(SkewTourKind kind, const SkewScene *scene, const Listing *listing)
{
  g_autoptr(SkewTour) tour =
      skew_tour_new(kind, scene, listing->order, listing->filter, NULL, NULL);
  g_array_sort(listing->stops, compare_times);
  const Stop *stops = (const Stop *)listing->stops->data;
  guint n = listing->stops->len;
  g_assert_cmpuint(n, >, 0);
  g_assert_cmpuint(skew_tour_get_length(tour), ==, n);
  g_assert_cmpuint(skew_tour_get_position(tour, skew_item_of_collective(0)), ==, 0);

  for (guint i = 0; i < n; i++) {
    SkewItem here = stops[i].selection;
    g_assert_cmpuint(skew_tour_get_position(tour, here), ==, i + 1);
    g_assert_true(
        skew_item_equal(skew_tour_step(tour, here, 0, TRUE), stops[(i + 1) % n].selection));
    g_assert_true(
        skew_item_equal(skew_tour_step(tour, here, 0, FALSE), stops[(i + n - 1) % n].selection));
    if (i == 0 || stops[i - 1].time < stops[i].time)
      g_assert_true(skew_item_equal(skew_tour_step(tour, SKEW_NO_ITEM, stops[i].time, TRUE), here));
    if (i + 1 == n || stops[i + 1].time > stops[i].time)
      g_assert_true(
          skew_item_equal(skew_tour_step(tour, SKEW_NO_ITEM, stops[i].time, FALSE), here));
  }
  g_array_set_size(listing->stops, 0);
}

static void
test_faults_are_visited_as_in_a_sorted_list(void)
{
  for (guint32 seed = 0; seed < 12; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = run_new_random(random, (ProgramShape){6, 300, TRUE});
    run_offset_clocks(run, random, 2000000);
    g_autoptr(SkewScene) before = scene_new(run, NULL),
                         after = scene_new(run, "--align none --no-forward --no-backward");
    g_autoptr(SkewFilter) filter = skew_filter_new();
    filter->hides_process = g_new0(guint8, 6);
    filter->hides_process[seed % 6] = seed >= 6;
    g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof(Stop));
    Listing listing = {seed % 2 ? before : after, filter, stops};

    for (guint32 i = 0; i < before->violations->len; i++)
      add_stop(&listing, skew_item_of_violation(&before->violations->at[i]),
               before->violations->at[i].effect);
    assert_tour(SKEW_TOUR_VIOLATIONS, before, &listing);
    for (guint32 i = 0; i < after->gaps->len; i++)
      add_stop(&listing, skew_item_of_interval(SKEW_ITEM_GAP, after->gaps->at[i].end),
               after->gaps->at[i].end);
    assert_tour(SKEW_TOUR_GAPS, after, &listing);
  }
}

/* Nested slices with many equal times, on clocks that step back. */
static Run *
run_new_nested(GRand *random)
{
  static const char *const names[] = {"solve", "resolve", "write"};
  g_autoptr(GString) sketch = g_string_new(NULL);
  for (int process = 0; process < 4; process++) {
    const char *open[4];
    int depth = 0, time = 1000;
    g_string_append_printf(sketch, "a/%d:", process);
    for (int i = 0; i < 120 || depth > 0; i++) {
      gboolean enters = i < 120 && (depth == 0 || (depth < 4 && g_rand_boolean(random)));
      if (enters)
        open[depth] = names[g_rand_int_range(random, 0, 3)];
      time += g_rand_int_range(random, -2, 4);
      g_string_append_printf(sketch, "%d %s %s,", time, enters ? "enter" : "leave",
                             open[enters ? depth : depth - 1]);
      depth += enters ? 1 : -1;
    }
    g_string_append_c(sketch, '\n');
  }
  return run_new_sketch(sketch->str);
}

static void
test_matches_and_steps_are_visited_as_in_a_sorted_list(void)
{
  for (guint32 seed = 0; seed < 10; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = run_new_nested(random);
    g_autoptr(SkewScene) scene = scene_new(run, NULL);
    g_autoptr(SkewFilter) filter = skew_filter_new();
    g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof(Stop));
    Listing listing = {scene, filter, stops};
    skew_filter_search_regions(filter, run->trace, "SOLV");

    for (guint32 location = 0; location < 4; location++)
      list_matches(&listing, location, "solv");
    assert_tour(SKEW_TOUR_SLICES, scene, &listing);
    for (SkewEventRef ref = {0}; ref.location < 4; ref.location++)
      for (ref.event = 1; ref.event < scene->timing->n_events[ref.location]; ref.event++)
        if (skew_timing_get(scene->timing, ref) < scene->timing->times[ref.location][ref.event - 1])
          add_stop(&listing, skew_item_of_interval(SKEW_ITEM_STEP, ref), ref);
    assert_tour(SKEW_TOUR_STEPS, scene, &listing);
  }
}

#define TAGGED                                                                                     \
  "a/0: 0 event, 500 send 1 tag=7, 600 send 1 tag=2\n"                                             \
  "b/1: 100 recv 0 tag=7, 200 recv 0 tag=2, 700 send 2 tag=2, 800 send 2 tag=7\n"                  \
  "a/2: 900 recv 1 tag=2, 1000 recv 1 tag=7"

static char *
dup_ticks(const SkewChoices *choices, const SkewFilter *filter)
{
  GString *text = g_string_new(NULL);
  for (guint32 i = 0; i < choices->entries.len; i++) {
    g_autofree char *name = skew_choices_dup_name(choices, i);
    g_string_append_printf(text, "%c%s ", "-~+"[skew_choices_get_tick(choices, i, filter)], name);
  }
  return g_strchomp(g_string_free(text, FALSE));
}

static void
test_a_host_ticks_its_processes(void)
{
  g_autoptr(Run) run = run_new_sketch(TAGGED);
  g_autoptr(SkewChoices) choices = skew_choices_new(run->trace, SKEW_FACET_PROCESS);
  g_autoptr(SkewFilter) filter = skew_filter_new();
  skew_choices_set_tick(choices, 0, FALSE, filter);
  g_assert_cmpmem(filter->hides_process, 3, "\1\0\1", 3);
  skew_choices_set_tick(choices, 2, TRUE, filter);
  g_assert_cmpmem(filter->hides_process, 3, "\1\0\0", 3);
  g_assert_cmpint(skew_choices_get_tick(choices, 0, filter), ==, SKEW_TICK_MIXED);
  g_assert_true(skew_filter_limits(filter, run->trace, SKEW_FACET_PROCESS));
  skew_choices_set_tick(choices, 0, TRUE, filter);
  g_assert_false(skew_filter_limits(filter, run->trace, SKEW_FACET_PROCESS));
}

static gint64
follow(const SkewScene *scene, const SkewFilter *filter, SkewEventRef receive, gboolean forward)
{
  g_autoptr(SkewSubject) from =
      skew_subject_new(skew_find_awaited(scene->trace, scene->causality, receive), scene);
  g_autoptr(SkewSubject) to = skew_subject_new(skew_follow(from, scene, filter, forward), scene);
  return to ? skew_scene_get_time(scene, to->item.from) : -1;
}

static void
test_stepping_and_following_skip_other_tags(void)
{
  g_autoptr(Run) run = run_new_sketch(TAGGED);
  g_autoptr(SkewScene) scene = scene_new(run, NULL);
  g_autoptr(SkewChoices) tags = skew_choices_new(run->trace, SKEW_FACET_TAG);
  g_autoptr(SkewFilter) filter = skew_filter_new();
  assert_text(dup_ticks(tags, filter), "+Any Tag -2 -7");
  skew_choices_set_tick(tags, 2, TRUE, filter);
  assert_text(dup_ticks(tags, filter), "-Any Tag -2 +7");

  g_autoptr(SkewTour) tour = skew_tour_new(SKEW_TOUR_VIOLATIONS, scene, scene, filter, NULL, NULL);
  g_assert_cmpuint(skew_tour_get_length(tour), ==, 1);
  g_assert_cmpint(follow(scene, NULL, (SkewEventRef){1, 0}, TRUE), ==, 700);
  g_assert_cmpint(follow(scene, filter, (SkewEventRef){1, 0}, TRUE), ==, 800);
  g_assert_cmpint(follow(scene, NULL, (SkewEventRef){2, 1}, FALSE), ==, 600);
  g_assert_cmpint(follow(scene, filter, (SkewEventRef){2, 1}, FALSE), ==, 500);
  g_assert_cmpint(follow(scene, NULL, (SkewEventRef){2, 1}, TRUE), ==, -1);
}

static int
count_pixels(const SkewOverview *overview, int left, int right, SkewColor color)
{
  cairo_surface_t *picture =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, overview->width, SKEW_OVERVIEW_HEIGHT);
  cairo_t *cr = cairo_create(picture);
  SkewPen pen = skew_pen(cr, skew_palette_get(FALSE), NULL);
  skew_overview_paint(overview, &pen);
  skew_pen_clear(&pen);
  cairo_destroy(cr);
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(picture);
  int count = 0;
  for (int y = 0; y < SKEW_OVERVIEW_HEIGHT; y++)
    for (int x = left; x < right; x++)
      count += (pixels[y * overview->width + x] & 0xffffff) == color;
  cairo_surface_destroy(picture);
  return count;
}

static void
test_one_fault_shows_beside_millions(void)
{
  g_autofree SkewRunDensity *faults = g_new0(SkewRunDensity, 1);
  faults->violations.bins[10] = faults->gaps.bins[10] = 10000000;
  faults->violations.bins[SKEW_DENSITY_BINS / 2] = faults->gaps.bins[SKEW_DENSITY_BINS - 99] = 1;
  SkewOverview overview = {{{"a", faults, {.range = {0, 1000}}, {100, 200}}}, 1, 100, 1100};
  const SkewPalette *palette = skew_palette_get(FALSE);
  g_assert_cmpint(count_pixels(&overview, 590, 610, palette->violation), >, 20);
  g_assert_cmpint(count_pixels(&overview, 1060, 1100, palette->gap), >, 10);
  g_assert_cmpint(count_pixels(&overview, 130, 590, palette->violation), ==, 0);
}

static void
test_faults_stand_where_their_own_timeline_has_them(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 send 1, 5000 recv 1, 10000 event\n"
                                      "b/1: 86400000001000 recv 0, 86400000004000 send 0");
  g_autoptr(SkewScene) scene = scene_new(run, NULL);
  g_autoptr(SkewTour) tour = skew_tour_new(SKEW_TOUR_VIOLATIONS, scene, scene, NULL, NULL, NULL);
  const SkewSpacing spacings[] = {{FALSE, FALSE}, {TRUE, FALSE}, {TRUE, TRUE}};

  for (guint i = 0; i < G_N_ELEMENTS(spacings); i++) {
    SkewAxis axis = skew_axis_of_run(scene, spacings[i]);
    SkewFrame frame = skew_frame_without_lanes(&axis, SKEW_DENSITY_BINS);
    g_autofree SkewDensity *density = g_new0(SkewDensity, 1);
    skew_density_add_tour(density, tour, &axis);
    g_assert_cmpuint(density->bins[(int)skew_frame_get_event_x(&frame, (SkewEventRef){0, 1})], ==,
                     1);
  }
}

static void
assert_drag(const SkewOverview *overview, double x, double dx, gint64 from, gint64 to)
{
  SkewRange range = skew_overview_drag(overview, 0, skew_overview_find_grip(overview, 0, x), x, dx);
  g_assert_cmpint(range.from, ==, from);
  g_assert_cmpint(range.to, ==, to);
}

static void
test_the_viewport_moves_and_resizes(void)
{
  SkewOverview overview = {{{.whole.range = {0, 10000}, .range = {2000, 4000}}}, 1, 100, 1100};
  assert_drag(&overview, 400, 100, 3000, 5000);
  assert_drag(&overview, 400, 5000, 8000, 10000);
  assert_drag(&overview, 301, -100, 1000, 4000);
  assert_drag(&overview, 499, -300, 1000, 2000);
  assert_drag(&overview, 900, -100, 7000, 8000);
  assert_drag(&overview, 50, 100, 2000, 4000);
  g_assert_cmpint(skew_overview_centre(&overview, 0, 700).from, ==, 5000);

  overview.rows[0].range = (SkewRange){5000, 5008};
  assert_drag(&overview, 600, 10, 5100, 5108);
  overview.rows[0].range = overview.rows[0].whole.range;
  assert_drag(&overview, 600, 100, 5000, 6000);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(faults_are_visited_as_in_a_sorted_list);
  ADD_TEST(matches_and_steps_are_visited_as_in_a_sorted_list);
  ADD_TEST(a_host_ticks_its_processes);
  ADD_TEST(stepping_and_following_skip_other_tags);
  ADD_TEST(one_fault_shows_beside_millions);
  ADD_TEST(faults_stand_where_their_own_timeline_has_them);
  ADD_TEST(the_viewport_moves_and_resizes);
  return g_test_run();
}

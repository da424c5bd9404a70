#include "render/picture.h"
#include "render/timeline/painting.h"
#include "render/timeline/slices.h"
#include "support/plain-timeline.h"
#include "support/program.h"

static SkewScene *
scene_new(Run *taken)
{
  g_autoptr(Run) run = taken;
  return skew_scene_new(run->trace, run->causality, run->trace->original, NULL, NULL, NULL);
}

static cairo_surface_t *
paint(const SkewTimeline *timeline, int *key_height)
{
  cairo_surface_t *surface =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, timeline->width, timeline->height);
  cairo_t *cr = cairo_create(surface);

  *key_height = skew_timeline_paint(timeline, cr);
  cairo_destroy(cr);
  cairo_surface_flush(surface);
  return surface;
}

static SkewColor
get_pixel(cairo_surface_t *surface, int x, int y)
{
  const guint32 *pixels = (gpointer)cairo_image_surface_get_data(surface);
  return pixels[y * cairo_image_surface_get_stride(surface) / 4 + x] & 0xffffff;
}

static void
test_lengths_are_read_as_people_type_them(void)
{
  static const struct {
    const char *text;
    double points;
  } lengths[] = {{"640", 640},     {"640px", 640},     {"127mm", 360},
                 {"12,7 cm", 360}, {" 3.5in ", 252},   {"mm", 0},
                 {"-3mm", 0},      {"85 furlongs", 0}, {"nan", 0}};

  for (guint i = 0; i < G_N_ELEMENTS(lengths); i++) {
    double length;
    SkewLengthUnit unit;
    gboolean is_good = skew_length_parse(lengths[i].text, &length, &unit, NULL) &&
                       skew_picture_size_check((SkewPictureSize){length, length, unit, 4}, NULL);
    g_assert_cmpint(is_good, ==, lengths[i].points > 0);
    if (is_good)
      g_assert_cmpfloat_with_epsilon(length * skew_length_unit_get_points(unit), lengths[i].points,
                                     1e-9);
  }
  g_assert_true(skew_picture_size_check((SkewPictureSize){66, 38, SKEW_IN_MILLIMETRES}, NULL));
  g_assert_false(skew_picture_size_check((SkewPictureSize){66, 38, SKEW_IN_MILLIMETRES, 9}, NULL));
}

static void
test_a_figure_has_all_lanes_and_its_whole_key(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  cairo_surface_t *target = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);

  for (int round = 0; round < 30; round++) {
    guint n = g_rand_int_range(random, 2, 120);
    g_autoptr(SkewScene) scene = scene_new(run_new_random(random, (ProgramShape){n, 60, TRUE}));
    g_autoptr(SkewTimeline) timeline =
        new_plain_timeline(scene, round % 2 ? scene : NULL, NULL, 1000, 700);
    SkewOmissions omits = {.captions = round % 3 == 0, .legend = round % 5 == 0};
    g_autoptr(SkewTimeline) figure =
        skew_timeline_new_figure(timeline, target, g_rand_int_range(random, 360, 900),
                                 g_rand_int_range(random, 270, 600), omits);
    int key_height;

    cairo_surface_destroy(paint(figure, &key_height));
    g_assert_cmpint(key_height, <=, figure->margins.key);
    g_assert_cmpint(figure->margins.key == 0, ==, omits.legend);
    g_assert_cmpint(figure->margins.caption == 0, ==, omits.captions);
    g_assert_cmpuint(figure->lanes->members.len, ==, n);
    g_assert_cmpint(figure->lanes->height, <=, skew_timeline_get_lane_room(figure));
  }
  cairo_surface_destroy(target);
}

/* The second of its three seconds has no communication, so it is a stall. */
static void
test_stalls_and_selections_tint_nothing(void)
{
  g_autoptr(GString) sender = g_string_new("a/0: 0 enter work"),
                     receiver = g_string_new("\nb/1: 0 enter work");
  for (gint64 ms = 1; ms < 3000; ms += ms == 1000 ? 1000 : 1) {
    g_string_append_printf(sender, ", %" G_GINT64_FORMAT "000000 send 1", ms);
    g_string_append_printf(receiver, ", %" G_GINT64_FORMAT "001000 recv 0", ms);
  }
  g_autofree char *sketch = g_strconcat(sender->str, ", 3000000000 leave work", receiver->str,
                                        ", 3000000000 leave work", NULL);
  g_autoptr(SkewScene) scene = scene_new(run_new_sketch(sketch));
  g_autoptr(SkewTimeline) plain = new_plain_timeline(scene, NULL, NULL, 900, 400);
  g_autoptr(SkewSubject) subject =
      skew_subject_new(skew_item_of_slice(scene->trace, 0, 0, 0), scene);
  SkewTimeline timeline = *plain;
  int key_height;

  g_assert_cmpuint(scene->stalls.len, ==, 1);
  timeline.subject = subject;
  cairo_surface_t *surface = paint(&timeline, &key_height);
  g_assert_cmphex(
      get_pixel(surface, (timeline.margins.names + timeline.width) / 2,
                skew_timeline_get_lanes_top(&timeline, 0) +
                    (int)skew_lane_get_anchor(&timeline.lanes->at[0])),
      ==, skew_palette_get_region_color(timeline.palette, NULL, &scene->trace->regions.at[0]));
  cairo_surface_destroy(surface);
}

static void
test_short_slices_get_their_share_of_the_pixels(void)
{
  for (int percent = 10; percent < 100; percent += 20) {
    g_autoptr(GString) sketch = g_string_new("a/0: 0 enter outer");
    for (int i = 0; i < 20000; i++)
      g_string_append_printf(sketch, ", %d enter inner, %d leave inner", i * 100,
                             i * 100 + percent);
    g_string_append(sketch, ", 2000000 leave outer");
    g_autoptr(SkewScene) scene = scene_new(run_new_sketch(sketch->str));
    g_autoptr(SkewTimeline) timeline = new_plain_timeline(scene, NULL, &(SkewRange){0, 2000000},
                                                          1000 + SKEW_USUAL_NAMES_WIDTH, 300);
    SkewFrame frame = skew_timeline_get_frame(timeline, timeline->panes);
    const SkewLane *lane = timeline->lanes->at;
    int n_inner = 0;

    for (int x = 0; x < 1000; x += 3)
      n_inner +=
          skew_slices_find(&frame, lane, x, skew_lane_get_slices_bottom(lane) - 1)->region == 1;
    g_assert_cmpfloat_with_epsilon(n_inner * 0.3, percent, 10);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(lengths_are_read_as_people_type_them);
  ADD_TEST(a_figure_has_all_lanes_and_its_whole_key);
  ADD_TEST(stalls_and_selections_tint_nothing);
  ADD_TEST(short_slices_get_their_share_of_the_pixels);
  return g_test_run();
}

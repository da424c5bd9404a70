#include "render/charts/chart-canvas.h"
#include "render/picture.h"
#include "support/files.h"
#include "support/simulation.h"

#define HEADING_HEIGHT 30

typedef struct {
  Run *run;
  SkewCorrection *correction;
  SkewGaps *gaps;
  SkewScope scope;
} Subject;

static void
clear_subject(Subject *subject)
{
  skew_gaps_unref(subject->gaps);
  skew_correction_unref(subject->correction);
  run_free(subject->run);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, clear_subject)

/* The logical clock alone leaves it gaps. */
static Subject
make_subject(guint n_hosts)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autofree FaultyClock *clocks = dup_faulty_clocks(random, FAULT_DRIFT, n_hosts);
  Run *run = run_new_simulated(random, (Simulation){PATTERN_HALO, n_hosts, 2, 10, 1000000});

  skew_timing_unref(run_restamp(run, clocks, FALSE));
  Subject subject = {run, run_correct(run, "--align none --logical slc --no-backward")};
  subject.scope =
      skew_scope(run->trace, run->causality, run->trace->original, subject.correction->timing);
  subject.scope.gaps = subject.gaps = skew_gaps_new(
      run->trace, run->trace->original, subject.correction->timing, SKEW_GAP_RULE_DEFAULT);
  return subject;
}

static SkewChart *
new_chart(const SkewListing *listing, const SkewScope *scope)
{
  g_autoptr(SkewTable) table = listing->make(scope, NULL, NULL);
  return skew_chart_new(listing->chart, table, scope);
}

static void
test_the_matrix_has_senders_down_and_receivers_across(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 1 send 1\nb/1: 5 recv 0");
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);
  g_autoptr(SkewChart) chart = new_chart(skew_listing_find("matrix"), &scope);
  SkewChartView view = {chart, skew_palette_get(FALSE), NULL, 280, 220, SKEW_NONE};

  g_assert_cmpuint(skew_chart_find_row(&view, 210, 90), ==, 0);
  g_assert_cmpuint(skew_chart_find_row(&view, 100, 90), ==, SKEW_NONE);
  g_assert_cmpuint(skew_chart_find_row(&view, 100, 160), ==, SKEW_NONE);
}

static void
test_the_bins_of_a_histogram_run_from_left_to_right(void)
{
  g_auto(Subject) subject = make_subject(2);
  g_autoptr(SkewChart) chart = new_chart(skew_listing_find("durations"), &subject.scope);
  SkewChartView view = {chart, skew_palette_get(FALSE), NULL, 600, 200, SKEW_NONE};
  guint32 n_seen = 0;

  for (int x = 0; x < view.width; x += 4)
    n_seen += skew_chart_find_row(&view, x, 100) == n_seen;
  g_assert_cmpuint(n_seen, ==, skew_chart_get_table(chart)->n_rows);
}

static void
test_a_logarithmic_axis_has_one_unit(void)
{
  SkewUnit unit = skew_chart_choose_log_unit(1e3, 1e10);
  assert_text(skew_chart_dup_log_label(1000, unit), "0.001 ms");
  assert_text(skew_chart_dup_log_label(-20000000, unit), "−20 ms");
  assert_text(skew_chart_dup_log_label(10000000000, unit), "10⁴ ms");
  assert_text(skew_chart_dup_log_label(50, unit), "5·10⁻⁵ ms");
}

static void
assert_every_chart_paints(const SkewScope *scope, SkewPictureStyle style)
{
  const SkewListing *listing;

  for (guint i = 0; (listing = skew_listing_get(i)); i++) {
    g_autoptr(SkewChart) chart = new_chart(listing, scope);
    g_autoptr(SkewPicture) picture =
        chart ? skew_picture_new_charts(chart, NULL, NULL, style) : NULL;
    g_autoptr(GBytes) svg = chart ? skew_picture_encode(picture, "svg", 1, NULL) : NULL;
    g_assert_true(!chart == !svg);
  }
}

/* The pixels below the heading that have exactly this colour. */
static guint
count_pixels(const SkewChartView *view, SkewColor color)
{
  cairo_surface_t *image =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, view->width, view->height + 1);
  cairo_t *cr = cairo_create(image);
  const guint32 *pixels = (const guint32 *)(gconstpointer)cairo_image_surface_get_data(image);
  guint n = 0;

  skew_chart_paint(view, cr);
  skew_color_use(cr, color, 1);
  cairo_rectangle(cr, 0, view->height, 1, 1);
  cairo_fill(cr);
  cairo_surface_flush(image);
  for (int i = HEADING_HEIGHT * view->width; i < view->width * view->height; i++)
    n += ((pixels[i] ^ pixels[view->width * view->height]) & 0xffffff) == 0;
  cairo_destroy(cr);
  cairo_surface_destroy(image);
  return n;
}

/* The pixels that are clearly redder than green. */
static guint
count_shades(const SkewChartView *view)
{
  cairo_surface_t *image =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, view->width, view->height);
  cairo_t *cr = cairo_create(image);
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(image);
  guint n = 0;

  skew_chart_paint(view, cr);
  cairo_surface_flush(image);
  for (int i = 0; i < view->width * view->height; i++)
    n += (pixels[i] >> 16 & 0xff) > (pixels[i] >> 8 & 0xff) + 32;
  cairo_destroy(cr);
  cairo_surface_destroy(image);
  return n;
}

static void
test_every_chart_shows_its_rows(void)
{
  g_auto(Subject) subject = make_subject(2);
  g_autoptr(Run) empty = run_new_sketch("a/0:");
  SkewScope nothing =
      skew_scope(empty->trace, empty->causality, empty->trace->original, empty->trace->original);
  const SkewListing *listing;

  for (guint i = 0; (listing = skew_listing_get(i)); i++) {
    g_autoptr(SkewChart) full = new_chart(listing, &subject.scope),
                         blank = new_chart(listing, &nothing);
    const SkewPalette *palette = skew_palette_get(FALSE);
    SkewChartView views[] = {{full, palette, NULL, 600, 300, SKEW_NONE},
                             {blank, palette, NULL, 600, 300, SKEW_NONE}};
    guint n_marks[2] = {0};

    for (int j = 0; j < 2 && full; j++)
      n_marks[j] = count_pixels(&views[j], palette->original) +
                   count_pixels(&views[j], palette->corrected) +
                   count_pixels(&views[j], palette->violation);
    /* That matrix has no mark in a pure colour. */
    if (listing->chart == SKEW_CHART_WAIT_MATRIX)
      g_assert_cmpuint(count_shades(&views[0]), >, count_shades(&views[1]) + 1000);
    /* Those of a net have their own tests. */
    else if (full && listing->chart < SKEW_CHART_TRANSITIONS)
      g_assert_cmpuint(n_marks[0], >, n_marks[1] + 10);
  }
}

static void
test_charts_cope_with_any_size_and_any_number_of_rows(void)
{
  for (guint n_hosts = 1; n_hosts <= 100; n_hosts *= 100) {
    g_auto(Subject) subject = make_subject(n_hosts);
    assert_every_chart_paints(&subject.scope,
                              (SkewPictureStyle){{400, 240}, skew_palette_get(TRUE)});
    assert_every_chart_paints(&subject.scope,
                              (SkewPictureStyle){{40, 10}, skew_palette_get(FALSE)});
    subject.scope.from = subject.scope.to = 7;
    assert_every_chart_paints(&subject.scope,
                              (SkewPictureStyle){{900, 500}, skew_palette_get(FALSE)});
  }
}

static void
test_a_picture_has_the_format_and_size_that_were_asked(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_sketch("a/0: 1 enter <script>&, 9 leave <script>&");
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);
  g_autoptr(SkewChart) chart = new_chart(skew_listing_find("profile"), &scope);
  g_autoptr(SkewPicture) picture = skew_picture_new_charts(
      chart, chart, NULL, (SkewPictureStyle){{900, 300}, skew_palette_get(FALSE)});
  static const char *const names[] = {"a.PNG", "a.svg", "a.pdf"};

  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    g_assert_true(skew_picture_write(picture, 2, scratch_path(scratch, names[i]), NULL, NULL));
  g_assert_false(skew_picture_write(picture, 2, scratch_path(scratch, "a.kth"), NULL, NULL));

  cairo_surface_t *png = cairo_image_surface_create_from_png(scratch_path(scratch, "a.PNG"));
  g_autoptr(GBytes) svg = file_read(scratch_path(scratch, "a.svg")),
                    pdf = file_read(scratch_path(scratch, "a.pdf"));
  g_assert_cmpint(cairo_image_surface_get_width(png), ==, 1800);
  cairo_surface_destroy(png);
  assert_contains((const char *)g_bytes_get_data(svg, NULL), "viewBox=\"0 0 900 300\"");
  g_assert_null(strstr(g_bytes_get_data(svg, NULL), "<script"));
  g_assert_true(g_str_has_prefix(g_bytes_get_data(pdf, NULL), "%PDF-"));
}

static GBytes *
encode_matrix(const Run *run)
{
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);
  g_autoptr(SkewChart) chart = new_chart(skew_listing_find("matrix"), &scope);
  SkewChartView view = {chart, skew_palette_get(FALSE), NULL, 280, 220, SKEW_NONE};
  g_autoptr(SkewPicture) picture =
      skew_picture_new_charts(chart, NULL, NULL, (SkewPictureStyle){{400, 240}, view.palette});

  g_assert_cmpuint(skew_chart_find_row(&view, 210, 90), ==, 0);
  return skew_picture_encode(picture, "png", 1, NULL);
}

static void
test_a_picture_of_a_part_says_so(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 1 send 1\nb/1: 5 recv 0");
  g_autoptr(GBytes) whole = encode_matrix(run);

  g_assert_true(skew_part_parse(&run->trace->part, "4,9", NULL, NULL, NULL));
  g_autoptr(GBytes) renumbered = encode_matrix(run);
  skew_notices_add(&run->trace->notices, SKEW_NOTICE_PART, 1, "processes 4,9 of 10");
  g_autoptr(GBytes) named = encode_matrix(run);

  g_assert_false(g_bytes_equal(whole, renumbered));
  g_assert_false(g_bytes_equal(renumbered, named));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(the_matrix_has_senders_down_and_receivers_across);
  ADD_TEST(the_bins_of_a_histogram_run_from_left_to_right);
  ADD_TEST(every_chart_shows_its_rows);
  ADD_TEST(charts_cope_with_any_size_and_any_number_of_rows);
  ADD_TEST(a_picture_has_the_format_and_size_that_were_asked);
  ADD_TEST(a_picture_of_a_part_says_so);
  ADD_TEST(a_logarithmic_axis_has_one_unit);
  return g_test_run();
}

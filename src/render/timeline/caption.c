#include "render/timeline/caption.h"

#include "base/text.h"

#include <glib/gi18n-lib.h>

enum {
  MARGIN = 10,
  BADGE_HEIGHT = 20,
};

static const char *
get_title(const SkewPane *pane)
{
  if (pane->title)
    return pane->title;
  if (pane->before)
    return _("Overlay");
  return pane->corrected ? _("Corrected") : _("Original");
}

static void
append_count(GString *text, const char *format, guint64 count)
{
  g_autofree char *number = skew_text_dup_count(count);
  if (text->len > 0)
    g_string_append(text, " · ");
  g_string_append_printf(text, format, number);
}

static char *
dup_findings(const SkewScene *scene)
{
  GString *text = g_string_new(NULL);
  guint64 n = scene->violations->len;
  if (n == 0)
    g_string_append(text, _("No violations"));
  else
    append_count(text, g_dngettext(GETTEXT_PACKAGE, "%s violation", "%s violations", n), n);
  n = scene->n_steps;
  if (n > 0)
    append_count(text, g_dngettext(GETTEXT_PACKAGE, "%s backward step", "%s backward steps", n), n);
  return g_string_free(text, FALSE);
}

static char *
dup_gaps(const SkewScene *scene)
{
  GString *text = g_string_new(NULL);
  guint64 n = scene->gaps ? scene->gaps->len : 0;
  if (n > 0)
    append_count(text, g_dngettext(GETTEXT_PACKAGE, "%s gap", "%s gaps", n), n);
  return g_string_free(text, FALSE);
}

char *
skew_caption_dup_text(const SkewPane *pane)
{
  g_autofree char *findings = pane->scene ? dup_findings(pane->scene) : g_strdup(pane->note);
  return g_strjoin(": ", get_title(pane), findings, NULL);
}

static int
paint_badge(const SkewPane *pane, const SkewPen *pen, double y)
{
  const double radius = BADGE_HEIGHT / 2.0;
  skew_pen_set_bold(pen, TRUE);
  int width = skew_pen_measure(pen, get_title(pane));
  skew_color_use(pen->cr, pane->corrected ? pen->palette->corrected : pen->palette->original, 1);
  cairo_arc(pen->cr, MARGIN + radius, y, radius, G_PI_2, -G_PI_2);
  cairo_arc(pen->cr, MARGIN + radius + width, y, radius, -G_PI_2, G_PI_2);
  cairo_fill(pen->cr);
  skew_pen_write(pen, get_title(pane), pen->palette->background, MARGIN + radius, y, width + 1);
  skew_pen_set_bold(pen, FALSE);
  return MARGIN + width + BADGE_HEIGHT;
}

static int
write_title(const SkewPane *pane, const SkewPen *pen, double y)
{
  skew_pen_set_bold(pen, TRUE);
  int width = skew_pen_write(pen, get_title(pane),
                             pane->corrected ? pen->palette->corrected : pen->palette->text, 6, y,
                             G_MAXINT16);
  skew_pen_set_bold(pen, FALSE);
  return 6 + width;
}

void
skew_caption_paint(const SkewPane *pane, gboolean lined_up, const char *remark, const SkewPen *pen,
                   int width, int height)
{
  const SkewPalette *palette = pen->palette;
  const double y = height / 2.0;
  int x = (height < SKEW_CAPTION_HEIGHT ? write_title : paint_badge)(pane, pen, y) + MARGIN,
      right = width - MARGIN;
  if (!pane->scene)
    return;

  g_autofree char *findings = dup_findings(pane->scene);
  gboolean faulty = pane->scene->violations->len > 0 || pane->scene->n_steps > 0;
  x += skew_pen_write(pen, findings, faulty ? palette->violation : palette->text, x, y, right - x);
  x += 2 * MARGIN;
  g_autofree char *gaps = dup_gaps(pane->scene);
  if (*gaps)
    x += skew_pen_write(pen, gaps, palette->gap, x, y, right - x) + 2 * MARGIN;
  if (lined_up) {
    skew_pen_set_bold(pen, TRUE);
    x +=
        skew_pen_write(pen, _("Starts lined up for viewing only"), palette->text, x, y, right - x) +
        2 * MARGIN;
    skew_pen_set_bold(pen, FALSE);
  }
  if (remark) {
    int remark_width = skew_pen_measure(pen, remark);
    int left = MAX(x, right - remark_width);
    skew_pen_write(pen, remark, palette->text, left, y, right - left);
    right = left - 2 * MARGIN;
  }
  /* A figure has no tooltip that would tell the rest. */
  if (pane->note && !lined_up &&
      (height >= SKEW_CAPTION_HEIGHT || skew_pen_measure(pen, pane->note) <= right - x))
    skew_pen_write(pen, pane->note, palette->dim_text, x, y, right - x);
}

#include "render/charts/legend.h"

enum {
  SYMBOL_ROOM = SKEW_SYMBOL_WIDTH + 5,
  SPACING = 14,
  /* A name from a trace can run to pages. */
  MAX_LINES = 4,
};

/* The start of `text` that fits `room`, but at least its first word. */
static char *
dup_line(const SkewPen *pen, const char *text, int room)
{
  if (skew_pen_measure(pen, text) <= room)
    return g_strdup(text);

  char *line = g_strndup(text, strcspn(text, " "));
  for (gsize length = strlen(line); text[length];) {
    length += 1 + strcspn(text + length + 1, " ");
    g_autofree char *longer = g_strndup(text, length);
    if (skew_pen_measure(pen, longer) > room)
      break;
    g_free(line);
    line = g_steal_pointer(&longer);
  }
  return line;
}

static int
flow(SkewLegend legend, const SkewPen *pen, int left, int top, gboolean paints)
{
  int x = 0, n_rows = 0;

  for (const SkewLegendEntry *entry = legend.entries; entry < legend.entries + legend.n_entries;
       entry++) {
    if (!entry->text ||
        (entry->symbol ? pen->omits.legend : pen->omits.captions && entry->is_title))
      continue;
    skew_pen_set_bold(pen, entry->is_title);
    int indent = entry->symbol ? SYMBOL_ROOM : 0, width = 0;
    if (n_rows == 0 || x + indent + skew_pen_measure(pen, entry->text) > legend.width) {
      x = 0;
      n_rows++;
    }
    if (paints && entry->symbol)
      entry->symbol(pen, left + x, top + (n_rows - 0.5) * SKEW_LEGEND_LINE, entry->variant);
    x += indent;

    const char *rest = entry->text;
    for (int n_lines = 1; *rest; n_lines++) {
      g_autofree char *line =
          n_lines < MAX_LINES ? dup_line(pen, rest, legend.width - x) : g_strdup(rest);
      width = skew_pen_measure(pen, line);
      if (paints)
        skew_pen_write(pen, line, entry->is_title ? pen->palette->text : pen->palette->dim_text,
                       left + x, top + (n_rows - 0.5) * SKEW_LEGEND_LINE, legend.width - x);
      rest += strlen(line);
      rest += strspn(rest, " ");
      n_rows += *rest != '\0';
    }
    x += width + SPACING;
  }
  skew_pen_set_bold(pen, FALSE);
  return n_rows * SKEW_LEGEND_LINE;
}

int
skew_legend_measure(SkewLegend legend, const SkewPen *pen)
{
  return flow(legend, pen, 0, 0, FALSE);
}

int
skew_legend_paint(SkewLegend legend, const SkewPen *pen, int left, int top)
{
  return flow(legend, pen, left, top, TRUE);
}

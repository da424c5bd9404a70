#include "view/series.h"

#include <glib/gi18n-lib.h>
#include <math.h>

double
skew_series_get_value(const SkewSeries *series, guint32 item)
{
  return series->counts.len > 0 ? series->counts.at[item]
                                : series->location->samples.at[series->items.at[item]].value;
}

static gint64
get_time(const SkewSeries *series, guint32 item)
{
  const SkewLocation *location = series->location;
  guint32 event = location->kinds.len - 1;
  if (item < series->items.len) {
    guint32 own = series->counts.len > 0 ? location->tokens.at[series->items.at[item]].event
                                         : location->samples.at[series->items.at[item]].event;
    event = MIN(event, own);
  }
  return series->times[event] - series->start;
}

static SkewSpan
get_span(gconstpointer source, guint32 item)
{
  const SkewSeries *series = source;
  gint64 from = get_time(series, item), to = get_time(series, item + 1);
  /* Halves, because the difference of two doubles can overflow. */
  double spread = series->greatest / 2 - series->least / 2;
  double share =
      spread > 0 ? (skew_series_get_value(series, item) / 2 - series->least / 2) / spread : 0;
  return (SkewSpan){from, MAX(from, to), (gint64)(share * SKEW_SERIES_FULL_WEIGHT)};
}

SKEW_DEFINE_SPAN_READER(read_spans, get_span)

/* `slots` holds one more than the position in `list` of each counter's or place's series. */
static SkewSeries *
find_series(SkewSeriesList *list, guint32 *slot, SkewSeries blank)
{
  if (*slot == 0) {
    skew_vector_push(list, blank);
    *slot = list->len;
  }
  return &list->at[*slot - 1];
}

static void
add_counters(SkewSeriesList *list, const SkewTrace *trace, const SkewLocation *location)
{
  g_autofree guint32 *slots = g_new0(guint32, trace->counters.len);
  for (guint32 i = 0; i < location->samples.len; i++) {
    const SkewSample *sample = &location->samples.at[i];
    if (!isfinite(sample->value))
      continue;
    const SkewCounter *counter = &trace->counters.at[sample->counter];
    SkewSeries *series = find_series(list, &slots[sample->counter],
                                     (SkewSeries){counter->name, counter->unit, sample->counter});
    skew_vector_push(&series->items, i);
  }
}

static void
add_places(SkewSeriesList *list, const SkewTrace *trace, const SkewLocation *location)
{
  g_autofree guint32 *slots = g_new0(guint32, trace->places.len);
  for (guint32 i = 0; i < location->tokens.len; i++) {
    const SkewToken *token = &location->tokens.at[i];
    SkewSeries *series = find_series(
        list, &slots[token->place],
        (SkewSeries){trace->places.at[token->place], "", trace->counters.len + token->place});
    gint32 count = series->counts.len > 0 ? skew_vector_last(&series->counts) : 0;
    count = token->added ? count + 1 : MAX(count - 1, 0);
    /* Only the last change at an event lasts. */
    if (series->items.len > 0 &&
        location->tokens.at[skew_vector_last(&series->items)].event == token->event) {
      skew_vector_last(&series->counts) = count;
    } else {
      skew_vector_push(&series->items, i);
      skew_vector_push(&series->counts, count);
    }
  }
}

/* Plug-ins also declare power and frequencies as accumulated. What falls or never rises is a level.
 */
static gboolean
keeps_rising(const SkewSeries *series)
{
  for (guint32 item = 1; item < series->items.len; item++)
    if (skew_series_get_value(series, item) < skew_series_get_value(series, item - 1))
      return FALSE;
  return skew_series_get_value(series, series->items.len - 1) > skew_series_get_value(series, 0);
}

static void
accumulate(SkewSeries *series, SkewCounterMode mode)
{
  double total = 0;

  if (mode == SKEW_COUNTER_LEVEL || series->items.len < 2 ||
      (mode == SKEW_COUNTER_SINCE_START && !keeps_rising(series)))
    return;
  skew_vector_reserve(&series->totals, series->items.len);
  for (guint32 item = 0; item < series->items.len; item++) {
    if (mode == SKEW_COUNTER_SINCE_START)
      total = skew_series_get_value(series, item);
    else if (item > 0)
      total += skew_series_get_value(series, item - (mode == SKEW_COUNTER_UNTIL_NEXT));
    skew_vector_push(&series->totals, total);
  }
}

const char *
skew_trace_get_series_name(const SkewTrace *trace, guint32 id)
{
  return id < trace->counters.len ? trace->counters.at[id].name
                                  : trace->places.at[id - trace->counters.len];
}

SkewSeriesList
skew_series_list(const SkewTrace *trace, const SkewTiming *timing, guint32 location)
{
  SkewSeriesList list = {0};
  const SkewLocation *owner = &trace->locations.at[location];
  if (owner->kinds.len == 0)
    return list;
  add_counters(&list, trace, owner);
  add_places(&list, trace, owner);

  for (guint32 i = 0; i < list.len; i++) {
    SkewSeries *series = &list.at[i];
    series->location = owner;
    series->times = timing->times[location];
    series->start = timing->start;
    if (series->id < trace->counters.len)
      accumulate(series, trace->counters.at[series->id].mode);
    if (series->totals.len > 0)
      continue;
    for (guint32 item = 0; item < series->items.len; item++) {
      series->least = fmin(series->least, skew_series_get_value(series, item));
      series->greatest = fmax(series->greatest, skew_series_get_value(series, item));
    }
    skew_span_index_init(&series->index, series->items.len, read_spans, series);
  }
  return list;
}

void
skew_series_list_clear(SkewSeriesList *list)
{
  for (guint32 i = 0; i < list->len; i++) {
    skew_vector_clear(&list->at[i].items);
    skew_vector_clear(&list->at[i].counts);
    skew_vector_clear(&list->at[i].totals);
    skew_span_index_clear(&list->at[i].index);
  }
  skew_vector_clear(list);
}

char *
skew_series_dup_text(const SkewSeries *series, double value)
{
  static const char *const prefixes[] = {"", " k", " M", " G", " T", " P", " E"};
  if (series->counts.len > 0)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u token", "%u tokens", (guint)value),
                           (guint)value);
  guint prefix = 0;
  for (; fabs(value) >= 10000 && prefix + 1 < G_N_ELEMENTS(prefixes); prefix++)
    value /= 1000;
  /* Score-P's unit for a plain count is "#". */
  gboolean has_unit = *series->unit && !g_str_equal(series->unit, "#");
  return g_strdup_printf("%.4g%s%s%s", value, prefixes[prefix], has_unit ? " " : "",
                         has_unit ? series->unit : "");
}

char *
skew_series_dup_rate_text(const SkewSeries *series, double rate)
{
  g_autofree char *amount = skew_series_dup_text(series, rate);
  return g_strconcat(amount, "/s", NULL);
}

SkewRange
skew_series_get_extent(const SkewSeries *series)
{
  return (SkewRange){get_time(series, 0), get_time(series, series->items.len - 1)};
}

/* At a time from the sample `before` on, and before the next. */
static double
interpolate(const SkewSeries *series, guint32 before, gint64 time)
{
  const double *totals = series->totals.at;
  gint64 from = get_time(series, before), to = get_time(series, before + 1);

  if (before + 1 == series->items.len || time <= from || to <= from)
    return totals[before];
  return totals[before] + (totals[before + 1] - totals[before]) *
                              fmin((double)(time - from) / (double)(to - from), 1);
}

double
skew_series_get_total(const SkewSeries *series, gint64 time)
{
  return interpolate(series, SKEW_BISECT(k, 1, series->items.len, get_time(series, k) <= time) - 1,
                     time);
}

static gboolean
find_total(const SkewSeries *series, guint32 event, double *total, gboolean *is_exact)
{
  const SkewSample *samples = series->location->samples.at;
  guint32 next = SKEW_BISECT(k, 0, series->items.len, samples[series->items.at[k]].event <= event);
  gint64 time = series->times[event] - series->start;
  /* Recorders write a sample just before its event or just after, with the same stamp. */
  gboolean is_at_last = next > 0 && get_time(series, next - 1) == time,
           is_at_next = next < series->items.len && get_time(series, next) == time;

  if (is_at_last || is_at_next) {
    *total = series->totals.at[next - is_at_last];
    return TRUE;
  }
  *is_exact = FALSE;
  if (next == 0 || next == series->items.len)
    return FALSE;
  *total = interpolate(series, next - 1, time);
  return TRUE;
}

gboolean
skew_series_count(const SkewSeries *series, guint32 from, guint32 to, double *count,
                  gboolean *is_exact)
{
  double first, last;

  *is_exact = TRUE;
  if (!find_total(series, from, &first, is_exact) || !find_total(series, to, &last, is_exact))
    return FALSE;
  *count = last - first;
  return TRUE;
}

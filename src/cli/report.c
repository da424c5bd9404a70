#include "cli/report.h"

#include "base/duration.h"
#include "base/text.h"
#include "cli/terminal.h"

#include <glib/gi18n.h>

#define MIN_VALUE_WIDTH 10

typedef struct {
  char *title;     /* or a whole line, if there are no values */
  char *values[2]; /* numbers, which are set flush right */
  char *text;
} Line;

struct SkewReport {
  gboolean json, one_line;
  JsonObject *root;
  SKEW_VECTOR(Line) lines;
};

SkewReport *
skew_report_new(gboolean json)
{
  SkewReport *report = g_new0(SkewReport, 1);
  report->json = json;
  report->root = json_object_new();
  return report;
}

void
skew_report_free(SkewReport *report)
{
  for (guint32 i = 0; i < report->lines.len; i++) {
    Line *line = &report->lines.at[i];
    g_free(line->title);
    g_free(line->values[0]);
    g_free(line->values[1]);
    g_free(line->text);
  }
  g_free(report->lines.at);
  json_object_unref(report->root);
  g_free(report);
}

void
skew_report_keep_to_one_line(SkewReport *report)
{
  report->one_line = TRUE;
}

static int
measure(const char *text)
{
  return g_utf8_strlen(text, -1);
}

static void
print_lines(const SkewReport *report)
{
  int title_width = 0, value_width = MIN_VALUE_WIDTH;

  for (guint32 i = 0; i < report->lines.len; i++) {
    const Line *line = &report->lines.at[i];
    if (line->values[0] || line->text)
      title_width = MAX(title_width, measure(line->title));
    for (int column = 0; column < 2 && line->values[column]; column++)
      value_width = MAX(value_width, measure(line->values[column]));
  }
  for (guint32 i = 0; i < report->lines.len; i++) {
    const Line *line = &report->lines.at[i];
    g_print("%s", line->title);
    if (line->values[0] || line->text)
      g_print("%*s", title_width - measure(line->title), "");
    for (int column = 0; column < 2 && line->values[column]; column++)
      g_print("  %*s%s", value_width - measure(line->values[column]), "", line->values[column]);
    g_print("%s%s\n", line->text ? "  " : "", line->text ? line->text : "");
  }
}

void
skew_report_print(SkewReport *report)
{
  skew_terminal_clear();
  if (!report->json) {
    print_lines(report);
    return;
  }
  g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), report->root);
  g_autofree char *text = json_to_string(node, !report->one_line);
  g_print("%s\n", text);
}

static char *
dup_value(const char *key, gint64 value)
{
  return g_str_has_suffix(key, "_ns") ? skew_duration_dup_text(value) : skew_text_dup_count(value);
}

static void
add_blank_line(SkewReport *report)
{
  if (report->lines.len)
    skew_vector_push(&report->lines, (Line){g_strdup("")});
}

void
skew_report_add_number(SkewReport *report, const char *key, const char *title, gint64 value)
{
  json_object_set_int_member(report->root, key, value);
  if (title)
    skew_vector_push(&report->lines, (Line){g_strdup(title), {dup_value(key, value)}});
}

void
skew_report_add_text(SkewReport *report, const char *key, const char *title, const char *text)
{
  g_autofree char *printable = text ? skew_text_dup_printable(text) : NULL;

  if (key)
    json_object_set_string_member(report->root, key, printable);
  if (title && printable && *printable)
    skew_vector_push(&report->lines, (Line){g_strdup(title), .text = g_steal_pointer(&printable)});
}

void
skew_report_add_recorded_offsets(SkewReport *report, const SkewTrace *trace)
{
  skew_report_add_text(report, "recorded_offsets", NULL,
                       trace->notices.count[SKEW_NOTICE_OFFSETS_APPLIED] ? "applied"
                       : trace->has_recorded_offsets                     ? "ignored"
                                                                         : NULL);
  skew_report_add_number(report, "max_recorded_offset_ns", NULL, trace->max_recorded_offset_ns);
}

void
skew_report_add_sentence(SkewReport *report, const char *sentence)
{
  add_blank_line(report);
  skew_vector_push(&report->lines, (Line){skew_text_dup_printable_lines(sentence)});
}

JsonObject *
skew_report_get_json(SkewReport *report)
{
  return report->root;
}

void
skew_report_add_notices(SkewReport *report, const SkewNotices *notices)
{
  JsonArray *array = json_array_new();

  for (int kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++) {
    if (!notices->count[kind])
      continue;
    JsonObject *notice = json_object_new();
    json_object_set_string_member(notice, "kind", skew_notice_get_name(kind));
    json_object_set_int_member(notice, "count", (gint64)notices->count[kind]);
    json_object_set_boolean_member(notice, "warning", skew_notice_is_warning(kind));
    json_array_add_object_element(array, notice);
  }
  json_object_set_array_member(report->root, "notices", array);
}

/* The figures of a timing, all 64 bits wide. The first ones are its check. */
static const struct {
  const char *key, *title;
  gsize offset;
} timing_figures[] = {
#define FIGURE(key, title, field)                                                                  \
  {                                                                                                \
    key, title, G_STRUCT_OFFSET(SkewFigures, field)                                                \
  }
    FIGURE("message_violations", N_("Message violations"), check.message_violations),
    FIGURE("max_violation_ns", N_("  largest"), check.max_violation_ns),
    FIGURE("mean_violation_ns", N_("  mean"), check.mean_violation_ns),
    FIGURE("collective_violations", N_("Collective violations"), check.collective_violations),
    FIGURE("max_collective_violation_ns", N_("  largest"), check.max_collective_violation_ns),
    FIGURE("backward_steps", N_("Backward steps"), check.backward_steps),
    FIGURE("run_time_ns", N_("Run time"), run_time_ns),
    FIGURE("idle_ns", N_("Idle time"), idle_ns),
    FIGURE("mean_idle_ns", N_("  mean of a period"), mean_idle_ns),
    FIGURE("mean_idle_per_process_ns", N_("  mean of a process"), mean_idle_per_process_ns),
};

static const char *
get_figure_title(guint index, const SkewCausality *causality)
{
  return timing_figures[index].offset ==
                     G_STRUCT_OFFSET(SkewFigures, check.collective_violations) &&
                 causality->totals.handovers
             ? _("Collective or hand-over violations")
             : _(timing_figures[index].title);
}

void
skew_report_add_check(SkewReport *report, const SkewCheck *check, const SkewCausality *causality)
{
  add_blank_line(report);
  for (guint i = 0; timing_figures[i].offset < sizeof *check; i++)
    skew_report_add_number(report, timing_figures[i].key, get_figure_title(i, causality),
                           G_STRUCT_MEMBER(gint64, check, timing_figures[i].offset));
}

static void
add_change(SkewReport *report, const char *key, const char *title, gint64 value)
{
  json_object_set_int_member(report->root, key, value);
  skew_vector_push(&report->lines, (Line){g_strdup(title), {g_strdup(""), dup_value(key, value)}});
}

void
skew_report_add_comparison(SkewReport *report, const SkewSession *session)
{
  const SkewTrace *trace = session->trace;
  SkewFigures figures[2] = {skew_figures(trace, session->causality, trace->original),
                            skew_session_measure_after(session)};
  JsonObject *objects[2] = {json_object_new(), json_object_new()};

  add_blank_line(report);
  skew_vector_push(&report->lines,
                   (Line){g_strdup(""), {g_strdup(_("Before")), g_strdup(_("After"))}});
  for (guint i = 0; i < G_N_ELEMENTS(timing_figures); i++) {
    Line line = {g_strdup(get_figure_title(i, session->causality))};
    for (int side = 0; side < 2; side++) {
      gint64 value = G_STRUCT_MEMBER(gint64, &figures[side], timing_figures[i].offset);
      json_object_set_int_member(objects[side], timing_figures[i].key, value);
      line.values[side] = dup_value(timing_figures[i].key, value);
    }
    skew_vector_push(&report->lines, line);
  }
  json_object_set_object_member(report->root, "before", objects[0]);
  json_object_set_object_member(report->root, "after", objects[1]);

  SkewChanges changes = skew_changes(trace, trace->original, session->after, session->gaps);
  add_change(report, "gaps", _("Gaps"), (gint64)changes.gaps);
  add_change(report, "max_gap_ns", _("  largest"), changes.max_gap_ns);
  add_change(report, "total_gap_ns", _("  total"), changes.total_gap_ns);
  add_change(report, "breakpoints", _("Breakpoints"), (gint64)changes.breakpoints);
  add_change(report, "max_breakpoint_ns", _("  largest"), changes.max_breakpoint_ns);
  add_change(report, "mean_breakpoint_ns", _("  mean"), changes.mean_breakpoint_ns);
}

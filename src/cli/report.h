/* A command's result on standard output. Each figure is added once, with its JSON key and its
 * title, and comes out either as one JSON object or as aligned text. */
#pragma once

#include "analysis/faults/comparison.h"
#include "session/session.h"

#include <json-glib/json-glib.h>

typedef struct SkewReport SkewReport;

SkewReport *skew_report_new(gboolean json);
void skew_report_free(SkewReport *report);
/* Its JSON, for a stream of reports. */
void skew_report_keep_to_one_line(SkewReport *report);
void skew_report_print(SkewReport *report);

/* Titles are already translated. A NULL title, or a text's NULL key, leaves the figure out of that
 * form. A key that ends in "_ns" is shown as a duration. */
void skew_report_add_number(SkewReport *report, const char *key, const char *title, gint64 value);
void skew_report_add_text(SkewReport *report, const char *key, const char *title, const char *text);
/* Text only, as a paragraph of its own. */
void skew_report_add_sentence(SkewReport *report, const char *sentence);
/* For what has no form as text. */
JsonObject *skew_report_get_json(SkewReport *report);
/* JSON only: on a terminal, notices go to standard error. */
void skew_report_add_notices(SkewReport *report, const SkewNotices *notices);

/* JSON only, as a notice says the same. */
void skew_report_add_recorded_offsets(SkewReport *report, const SkewTrace *trace);

void skew_report_add_check(SkewReport *report, const SkewCheck *check,
                           const SkewCausality *causality);

/* Compares its two timings: "before", "after" and what changed. */
void skew_report_add_comparison(SkewReport *report, const SkewSession *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewReport, skew_report_free)

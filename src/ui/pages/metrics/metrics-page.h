/* The page that lists the metrics and shows one, before beside after. It gives its window the
 * actions in "metrics", which docs/metrics.md lists and metric-actions.c holds. Main thread only.
 */
#pragma once

#include "ui/pages/page.h"
#include "ui/state/evaluator.h"
#include "ui/widgets/arguments-box.h"
#include "ui/widgets/readout-area.h"
#include "ui/widgets/scope-bar.h"

#define SKEW_TYPE_METRICS_PAGE (skew_metrics_page_get_type())
G_DECLARE_FINAL_TYPE(SkewMetricsPage, skew_metrics_page, SKEW, METRICS_PAGE, SkewPage)

struct _SkewMetricsPage {
  SkewPage parent_instance;
  SkewWorkbench bench;
  SkewToast *toast;
  GtkStack *pages;
  SkewEvaluator *evaluator; /* it has the chosen metric */
  GSimpleActionGroup *actions;
  SkewMetric *deleted; /* the last that was, or NULL */

  GtkListBox *list;
  GtkButton *problems, *edit_button;
  GtkLabel *title, *description, *problem;
  GtkWidget *problem_bar;
  SkewArgumentsBox *arguments;
  SkewScopeBar *scope_bar;
  SkewReadoutArea *area;
};

/* Turns to the page, and to the metric of that name if there is one. */
void skew_metrics_page_choose(SkewMetricsPage *self, const char *name);
void skew_metric_actions_attach(SkewMetricsPage *self);

/* The one list of tables. The window, the command line and SQL offer each. Constant; any thread. */
#pragma once

#include "analysis/table/scope.h"

typedef enum {
  SKEW_CHART_NONE,
  SKEW_CHART_VIOLATIONS,
  SKEW_CHART_GAPS,
  SKEW_CHART_MATRIX,
  SKEW_CHART_DELAYS,
  SKEW_CHART_DURATIONS,
  SKEW_CHART_PROFILE,
  SKEW_CHART_UTILIZATION,
  SKEW_CHART_WAITS,
  SKEW_CHART_WAIT_MATRIX,
  SKEW_CHART_TRANSITIONS,
  SKEW_CHART_PLACES,
} SkewChartKind;

typedef struct {
  const char *name;                           /* on the command line; it never changes */
  const char *title, *description, *if_empty; /* to be translated with _() */
  SkewTableMaker *make;
  gboolean compares; /* it has both sides; otherwise it shows the leading one */
  SkewChartKind chart;
  gboolean is_of_io; /* the window has it on the I/O page */
  gboolean needs_clocks;
  gboolean is_of_waits;  /* which take more memory */
  SkewScopeLimits obeys; /* its rows are the same whatever the scope's other limits */
} SkewListing;

/* NULL after the last. */
const SkewListing *skew_listing_get(guint index);
/* The same among those of the I/O page, or among the others. */
const SkewListing *skew_listing_get_of_page(gboolean is_of_io, guint index);
/* NULL if there is none of that name. */
const SkewListing *skew_listing_find(const char *name);

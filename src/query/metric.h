/* A metric: a named query that yields a value, optionally for each location or time. It is filled
 * by whoever makes it and immutable after that; threads then share it freely. */
#pragma once

#include "model/trace.h"

typedef enum {
  SKEW_PARAMETER_AUTO, /* a number, a duration or else text, as it looks */
  SKEW_PARAMETER_TEXT,
  SKEW_PARAMETER_NUMBER,
  SKEW_PARAMETER_DURATION, /* typed with a unit; the query gets nanoseconds */
  SKEW_PARAMETER_REGION,   /* one of the trace's; if none is given, its busiest */
  SKEW_N_PARAMETER_TYPES
} SkewParameterType;

/* No text of these two is NULL. */
typedef struct {
  char *name; /* without the colon */
  SkewParameterType type;
  char *description;
  char *fallback; /* its value, as typed, if none is given; empty for none */
} SkewParameter;

typedef struct {
  char *name; /* letters, digits and underscores, so that queries can use it as a table */
  char *unit; /* "ns", "bytes" and "bytes/s" are scaled for reading; any other is appended */
  char *description;
  char *query;
  SKEW_VECTOR(SkewParameter) parameters; /* the query may have more, of the type AUTO */
  gboolean is_shipped;                   /* its descriptions are in the user's language */
  gboolean needs_io;                     /* it is offered only for traces with file I/O */
  char *path;                            /* the file that it was read from, or NULL */
  char *file_text; /* of that file or of its model, for the comments; or NULL */
} SkewMetric;

/* Copies its arguments. */
SkewMetric *skew_metric_new(const char *name, const char *unit, const char *description,
                            const char *query);
void skew_metric_add_parameter(SkewMetric *metric, const char *name, SkewParameterType type,
                               const char *description, const char *fallback);
SkewMetric *skew_metric_ref(const SkewMetric *self);
void skew_metric_unref(SkewMetric *self);

/* Whether both define the same, whatever their files. */
gboolean skew_metric_equal(const SkewMetric *a, const SkewMetric *b);

/* FALSE for a shipped one that needs slices or file I/O, which the trace lacks. */
gboolean skew_metric_suits(const SkewMetric *metric, const SkewTrace *trace);

/* NULL if it declares none of that name. */
const SkewParameter *skew_metric_find_parameter(const SkewMetric *metric, const char *name);

/* Fails with SKEW_ERROR_BAD_VALUE unless a metric may have this name. */
gboolean skew_metric_check_name(const char *name, GError **error);

/* As files spell it, and translated. */
const char *skew_parameter_type_get_name(SkewParameterType type);
const char *skew_parameter_type_get_title(SkewParameterType type);

/* A value with a unit, for reading: "3.14 ms", "1.2 MB", "42 %". */
char *skew_dup_quantity_text(double value, const char *unit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewMetric, skew_metric_unref)

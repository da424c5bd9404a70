/* Small tables of figures about a selection, with a column for each timing. All text is plain. Any
 * thread. */
#pragma once

#include "analysis/recovery/placement.h"
#include "view/selection.h"

#define SKEW_MAX_TIMING_COLUMNS 3

typedef struct {
  const SkewScene *scene;
  const char *title;
} SkewTimingColumn;

/* The recorded timing, then any corrected ones with the newest last. It borrows all it names. */
typedef struct {
  SkewTimingColumn at[SKEW_MAX_TIMING_COLUMNS];
  guint len;
  const SkewPlacement *placement; /* of a system log on the newest, or NULL */
} SkewTimingColumns;

typedef struct {
  char *title;
  char *values[SKEW_MAX_TIMING_COLUMNS]; /* NULL where there is none */
} SkewFact;

typedef struct {
  char *title;
  const char *columns[SKEW_MAX_TIMING_COLUMNS]; /* likewise; borrowed from the timings or static */
  SKEW_VECTOR(SkewFact) facts;
} SkewFactGroup;

typedef SKEW_VECTOR(SkewFactGroup) SkewFactGroups;

/* What groups are being added to, and about what. */
typedef struct {
  const SkewSubject *subject;
  const SkewTimingColumns *timings;
  const SkewTrace *trace;
  SkewFactGroups *groups;
} SkewFacts;

/* A value of the subject, or of one of its events, under a timing. May be NULL. */
typedef char *SkewValueFunc(const SkewFacts *facts, const SkewScene *scene, SkewEventRef event);

/* These take `title`. Without `dup_value`, a fact is a remark. */
void skew_facts_add_group(const SkewFacts *facts, char *title);
void skew_facts_add(const SkewFacts *facts, char *title, SkewValueFunc *dup_value,
                    SkewEventRef event);
/* "and 19 more" */
void skew_facts_add_omission(const SkewFacts *facts, guint32 n_more);

/* How far the newest correction moved the subject's two ends, and by which stages. Without
 * `to_title`, only the first. */
void skew_facts_add_moves(const SkewFacts *facts, const char *from_title, const char *to_title);
/* The tokens that were taken and put while the subject, a slice, lasted. */
void skew_facts_add_tokens(const SkewFacts *facts);
/* What the accumulated counters of its location counted while the subject, a slice, lasted. */
void skew_facts_add_counts(const SkewFacts *facts);
/* Those of the subject, an instant, and of the instants that coincide with it. */
void skew_facts_add_fields(const SkewFacts *facts);
/* Those of a slice or an instant in a JSON trace. */
void skew_facts_add_arguments(const SkewFacts *facts);

void skew_fact_groups_clear(SkewFactGroups *groups);

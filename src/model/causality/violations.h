/* Finds where a timing contradicts causality. Pure functions; any thread. */
#pragma once

#include "model/causality/item.h"

typedef struct {
  SkewEventRef cause;  /* the send, or the latest entry that the exit had to wait for */
  SkewEventRef effect; /* the receive or the exit, which is stamped before it */
  guint32 collective;  /* or SKEW_NONE for a message */
} SkewViolation;

typedef SKEW_VECTOR(SkewViolation) SkewViolations;

/* Every violation: those of messages in the order of the links, then one for each early exit. */
SkewViolations *skew_violations_new(const SkewCausality *causality, const SkewTiming *timing);
/* The same for a minimum delay in ticks. It gives up with NULL as soon as there are more. */
SkewViolations *skew_violations_new_at_most(const SkewCausality *causality,
                                            const SkewTiming *timing, gint64 min_delay,
                                            guint32 most);
void skew_violations_free(SkewViolations *violations);

static inline gint64
skew_violation_get_ticks(const SkewViolation *violation, const SkewTiming *timing)
{
  return skew_timing_get(timing, violation->cause) - skew_timing_get(timing, violation->effect);
}

static inline SkewItem
skew_item_of_violation(const SkewViolation *violation)
{
  return (SkewItem){SKEW_ITEM_VIOLATION, violation->cause, violation->effect,
                    violation->collective};
}

typedef enum {
  SKEW_VIOLATION_MESSAGE,
  SKEW_VIOLATION_COLLECTIVE,
  SKEW_VIOLATION_HANDOVER,
} SkewViolationKind;

SkewViolationKind skew_violation_get_kind(const SkewViolation *violation,
                                          const SkewCausality *causality);
/* As tables spell it. It has a translation. */
const char *skew_violation_kind_get_name(SkewViolationKind kind);

/* The same in figures, without the list. Those of all ranks, for which it is collective. */
typedef struct {
  guint64 message_violations;
  gint64 max_violation_ns, mean_violation_ns; /* over those messages */
  guint64 collective_violations;
  gint64 max_collective_violation_ns;
  guint64 backward_steps;
} SkewCheck;

/* Of a sealed timing. */
SkewCheck skew_check(const SkewTrace *trace, const SkewCausality *causality,
                     const SkewTiming *timing);
gboolean skew_check_is_consistent(const SkewCheck *check);

/* In ticks. */
typedef struct {
  gint64 delay, spacing;
} SkewMinima;

/* TRUE only if a sealed timing keeps every order with the minima to spare. Without minima, exactly
 * if it is consistent. It stops at the first fault. Collective. */
gboolean skew_timing_has_slack(const SkewTiming *timing, const SkewCausality *causality,
                               SkewMinima minima);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewViolations, skew_violations_free)

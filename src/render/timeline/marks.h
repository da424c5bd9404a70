/* The layer of what is wrong with a timing: violations, backward steps and gaps. Each has a shape
 * of its own and keeps a visible size at any zoom; where they crowd, the worst stands for the
 * others. Any thread. */
#pragma once

#include "render/timeline/frame.h"

/* Of the lines from causes to effects. Marks are never left out. */
#define SKEW_VIOLATION_BUDGET 200
#define SKEW_MARK_RADIUS 5

typedef enum {
  SKEW_MARK_MESSAGE,    /* a diamond on a receive before its send */
  SKEW_MARK_COLLECTIVE, /* a square on an early exit */
  SKEW_MARK_STEP,       /* a triangle that points back */
} SkewMarkKind;

typedef struct {
  SkewMarkKind kind;
  double x, y;
  guint32 location;
  guint32 item;  /* in the scene's violations; for a step, its event */
  guint32 count; /* that it stands for */
  double radius; /* less on a thin lane */
} SkewMark;

typedef struct {
  SkewLine line;
  guint32 violation;
  gint64 ticks;
} SkewViolationLine;

typedef struct {
  int x, y, width, height;
  guint32 gap; /* the largest in it, in the scene's gaps */
  guint32 count;
} SkewHatch;

typedef struct {
  SKEW_VECTOR(SkewMark) marks;
  SKEW_VECTOR(SkewViolationLine) lines;
  SKEW_VECTOR(SkewHatch) hatches;
  gboolean over_budget;
} SkewMarks;

SkewMarks skew_marks(const SkewFrame *frame);
void skew_marks_clear(SkewMarks *marks);

/* Gaps go below the arrows and violations above them. */
void skew_marks_paint_gaps(const SkewMarks *marks, const SkewPen *pen);
void skew_marks_paint_violations(const SkewMarks *marks, const SkewPen *pen);

/* One of each, for the key too. */
void skew_mark_paint(const SkewPen *pen, SkewMarkKind kind, double x, double y);
void skew_hatches_paint(const SkewPen *pen, const SkewHatch *hatches, guint32 n_hatches);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewMarks, skew_marks_clear)

/* The instants and ranges that the user has named. They hang on events, and so follow every
 * correction. A list is changed by whoever makes it, and immutable once it is shared. */
#pragma once

#include "view/axis.h"

typedef struct {
  SkewEventRef event;
  gint64 offset; /* in ticks; it never carries the moment past the next event */
} SkewMarkedMoment;

typedef struct {
  char *name, *note; /* printable, though the note may have lines */
  SkewMarkedMoment from, to;
} SkewNamedMark;

typedef SKEW_VECTOR(SkewNamedMark) SkewNamedMarks;

/* One to change. `marks` may be NULL. */
SkewNamedMarks *skew_named_marks_new_copy(const SkewNamedMarks *marks);
SkewNamedMarks *skew_named_marks_ref(const SkewNamedMarks *self);
void skew_named_marks_unref(SkewNamedMarks *self);

/* Puts a copy of `mark` at `index`, which may be the list's length. NULL removes the one there. */
void skew_named_marks_set(SkewNamedMarks *marks, guint32 index, const SkewNamedMark *mark);

/* These remove those that it shares with `others`, or add those that it lacks. That may be NULL. */
void skew_named_marks_remove(SkewNamedMarks *marks, const SkewNamedMarks *others);
void skew_named_marks_merge(SkewNamedMarks *marks, const SkewNamedMarks *others);

/* A range of `axis`, by the clock of `location`, or else by that of the location whose events lie
 * nearest. Its texts are NULL. */
SkewNamedMark skew_named_mark_at(const SkewAxis *axis, SkewRange range, guint32 location);
/* Where it lies on an axis; both ends are the same for an instant. FALSE if its events are not in
 * that scene. */
gboolean skew_named_mark_get_range(const SkewNamedMark *mark, const SkewAxis *axis,
                                   SkewRange *range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewNamedMarks, skew_named_marks_unref)

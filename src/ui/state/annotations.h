/* What the user has added to the open trace: the arrangement of its lanes, its colours and its
 * marks. They go when another trace opens. Main thread only.
 *
 * Signals:
 *   "changed" */
#pragma once

#include "ui/state/document.h"
#include "view/arrangement.h"
#include "view/coloring.h"
#include "view/named-marks.h"

#define SKEW_TYPE_ANNOTATIONS (skew_annotations_get_type())
G_DECLARE_FINAL_TYPE(SkewAnnotations, skew_annotations, SKEW, ANNOTATIONS, GObject)

SkewAnnotations *skew_annotations_new(SkewDocument *document);

/* Each may be NULL, and is borrowed until the next "changed". */
const SkewArrangement *skew_annotations_get_arrangement(SkewAnnotations *self);
const SkewColoring *skew_annotations_get_coloring(SkewAnnotations *self);
const SkewNamedMarks *skew_annotations_get_marks(SkewAnnotations *self);

void skew_annotations_set_arrangement(SkewAnnotations *self, const SkewArrangement *arrangement);
void skew_annotations_set_coloring(SkewAnnotations *self, const SkewColoring *coloring);
void skew_annotations_set_marks(SkewAnnotations *self, const SkewNamedMarks *marks);

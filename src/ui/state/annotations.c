#include "ui/state/annotations.h"

#include "ui/state/observing.h"

struct _SkewAnnotations {
  GObject parent_instance;
  SkewDocument *document;
  SkewArrangement *arrangement;
  SkewColoring *coloring;
  SkewNamedMarks *marks;
};

G_DEFINE_FINAL_TYPE(SkewAnnotations, skew_annotations, G_TYPE_OBJECT)

static guint changed_signal;

/* A trace that is followed can gain locations. */
const SkewArrangement *
skew_annotations_get_arrangement(SkewAnnotations *self)
{
  const SkewVersion *original = skew_document_get_original(self->document);
  return original && skew_arrangement_suits(self->arrangement, original->scene->trace)
             ? self->arrangement
             : NULL;
}

const SkewColoring *
skew_annotations_get_coloring(SkewAnnotations *self)
{
  return self->coloring;
}

const SkewNamedMarks *
skew_annotations_get_marks(SkewAnnotations *self)
{
  return self->marks;
}

void
skew_annotations_set_arrangement(SkewAnnotations *self, const SkewArrangement *arrangement)
{
  g_autoptr(SkewArrangement) old = self->arrangement;
  self->arrangement = skew_arrangement_ref(arrangement);
  if (arrangement != old)
    g_signal_emit(self, changed_signal, 0);
}

void
skew_annotations_set_coloring(SkewAnnotations *self, const SkewColoring *coloring)
{
  g_autoptr(SkewColoring) old = self->coloring;
  self->coloring = skew_coloring_ref(coloring);
  if (coloring != old)
    g_signal_emit(self, changed_signal, 0);
}

void
skew_annotations_set_marks(SkewAnnotations *self, const SkewNamedMarks *marks)
{
  g_autoptr(SkewNamedMarks) old = self->marks;
  self->marks = skew_named_marks_ref(marks);
  if (marks != old)
    g_signal_emit(self, changed_signal, 0);
}

static void
forget(SkewAnnotations *self)
{
  skew_annotations_set_arrangement(self, NULL);
  skew_annotations_set_coloring(self, NULL);
  skew_annotations_set_marks(self, NULL);
}

static void
skew_annotations_finalize(GObject *object)
{
  SkewAnnotations *self = SKEW_ANNOTATIONS(object);
  g_object_unref(self->document);
  skew_arrangement_unref(self->arrangement);
  skew_coloring_unref(self->coloring);
  skew_named_marks_unref(self->marks);
  G_OBJECT_CLASS(skew_annotations_parent_class)->finalize(object);
}

static void
skew_annotations_class_init(SkewAnnotationsClass *class)
{
  G_OBJECT_CLASS(class)->finalize = skew_annotations_finalize;
  changed_signal = skew_signal_new(class, "changed");
}

static void
skew_annotations_init(SkewAnnotations *self)
{
}

SkewAnnotations *
skew_annotations_new(SkewDocument *document)
{
  SkewAnnotations *self = g_object_new(SKEW_TYPE_ANNOTATIONS, NULL);
  self->document = g_object_ref(document);
  skew_observe(self, document, "opened", forget);
  return self;
}

/* The charts of a scope's file I/O: the sizes of requests, the bandwidth over time, and one file's
 * offsets over time. Making one reads every operation, so the window does it in a worker.
 * Immutable; threads share it freely. */
#pragma once

#include "analysis/io/tables.h"
#include "render/timeline/frame.h"

/* Both time charts start here, right of the histogram and their labels. */
#define SKEW_IO_GUTTER 320

enum {
  SKEW_IO_COLUMNS = 480,
  SKEW_IO_ROWS = 160,
};

typedef struct {
  SkewScene *scene;
  SkewAxis axis;
  SkewTable *sizes;
  double rates[2][SKEW_IO_COLUMNS]; /* bytes a second, read and written */

  guint32 file;       /* SKEW_NONE if no file has a name */
  SkewRange life;     /* from its first operation to its last, in the whole run */
  guint64 low, high;  /* the offsets in view; the same if there are none */
  guint64 n_unplaced; /* its transfers in view whose offsets are unknown */
  SkewIoRef marks[2][SKEW_IO_ROWS][SKEW_IO_COLUMNS]; /* reads and writes, from `low` up */
} SkewIoSheet;

/* `scope` leads with the scene's timing. With SKEW_NONE for `file`, it takes that which costs most
 * time. Fails only if it is cancelled. */
SkewIoSheet *skew_io_sheet_new(const SkewScene *scene, const SkewScope *scope, guint32 file,
                               SkewProgress *progress, GError **error);
SkewIoSheet *skew_io_sheet_ref(const SkewIoSheet *self);
void skew_io_sheet_unref(SkewIoSheet *self);

/* How a sheet is shown. It borrows what it names. */
typedef struct {
  const SkewIoSheet *sheet;
  const SkewPalette *palette;
  const char *font_family; /* may be NULL */
  int width, height;       /* the histogram needs a width of twice SKEW_IO_GUTTER */
  SkewOmissions omits;
} SkewIoSheetView;

void skew_io_sheet_paint(const SkewIoSheetView *view, cairo_t *cr);

/* What lies at a point, for a tooltip; NULL if nothing does. `item` says where it leads. */
char *skew_io_sheet_dup_text(const SkewIoSheetView *view, double x, double y, SkewItem *item);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewIoSheet, skew_io_sheet_unref)

#include "render/io/io-sheet.h"

#include "analysis/io/files.h"
#include "analysis/listings.h"
#include "base/references.h"

#include <math.h>

typedef struct {
  SkewIoSheet *sheet;
  const SkewFileUse *use; /* of the chosen file, or NULL */
  SkewFrame frame;
} Plotting;

/* In columns. FALSE unless it is a transfer that is in view. */
static gboolean
get_span(const Plotting *plotting, SkewIoRef ref, double *left, double *right)
{
  const SkewScene *scene = plotting->sheet->scene;
  gint64 start = skew_scene_get_time(scene, (SkewEventRef){ref.location, ref.io->begin});
  gint64 length = skew_io_get_ticks(ref.io, scene->trace, scene->timing, ref.location);

  *left = skew_frame_get_x(&plotting->frame, start);
  *right = skew_frame_get_x(&plotting->frame, start + MIN(length, G_MAXINT64 - start));
  return skew_io_is_transfer(ref.io) && *right >= 0 && *left < SKEW_IO_COLUMNS;
}

static gboolean
is_chosen(const Plotting *plotting, const SkewIo *io)
{
  return plotting->use && io->file == plotting->sheet->file &&
         skew_file_use_counts(plotting->use, io);
}

static guint64
get_end(const SkewIo *io)
{
  return io->offset + MAX(skew_io_get_known_bytes(io), 1);
}

/* Its bytes are spread evenly over its time. */
static void
add_bytes(double *columns, double left, double right, double bytes)
{
  for (int x = (int)fmax(left, 0); x <= right && x < SKEW_IO_COLUMNS; x++)
    columns[x] +=
        right > left ? bytes * (fmin(right, x + 1) - fmax(left, x)) / (right - left) : bytes;
}

static void
measure(SkewIoRef ref, gpointer data)
{
  const Plotting *plotting = data;
  SkewIoSheet *sheet = plotting->sheet;
  const SkewIo *io = ref.io;
  double left, right;

  if (!get_span(plotting, ref, &left, &right))
    return;
  if (!(io->flags & SKEW_IO_NESTED))
    add_bytes(sheet->rates[io->kind == SKEW_IO_WRITE], left, right,
              (double)skew_io_get_known_bytes(io));
  if (!is_chosen(plotting, io))
    return;
  if (io->offset == SKEW_UNKNOWN_OFFSET) {
    sheet->n_unplaced++;
    return;
  }
  sheet->low = sheet->high ? MIN(sheet->low, io->offset) : io->offset;
  sheet->high = MAX(sheet->high, get_end(io));
}

static int
get_row(const SkewIoSheet *sheet, guint64 offset)
{
  return (int)((unsigned __int128)(offset - sheet->low) * SKEW_IO_ROWS /
               (sheet->high - sheet->low));
}

/* From its start to its end, in both time and offset. */
static void
mark(SkewIoRef ref, gpointer data)
{
  const Plotting *plotting = data;
  SkewIoSheet *sheet = plotting->sheet;
  const SkewIo *io = ref.io;
  double left, right;

  if (!is_chosen(plotting, io) || io->offset == SKEW_UNKNOWN_OFFSET ||
      !get_span(plotting, ref, &left, &right))
    return;
  for (int row = get_row(sheet, io->offset), last = get_row(sheet, get_end(io) - 1); row <= last;
       row++)
    for (int x = (int)fmax(left, 0); x <= right && x < SKEW_IO_COLUMNS; x++)
      sheet->marks[io->kind == SKEW_IO_WRITE][row][x] = ref;
}

/* One with offsets has something to show. */
static guint32
choose_file(const SkewTrace *trace, const SkewFileUse *uses)
{
  guint32 best = SKEW_NONE;

  for (guint32 i = 0; i < trace->files.len; i++) {
    int order = best == SKEW_NONE ? 1 : !uses[best].extent - !uses[i].extent;
    if (uses[i].n_processes &&
        (order > 0 || (order == 0 && uses[i].totals.ticks > uses[best].totals.ticks)))
      best = i;
  }
  return best;
}

static SkewAxis
get_axis(const SkewScene *scene, const SkewScope *scope)
{
  if (scope->from <= 0 && scope->to == G_MAXINT64)
    return skew_axis_of_run(scene, SKEW_SPACING_DEFAULT);
  gint64 to = scope->to == G_MAXINT64 ? skew_scene_get_duration(scene) : scope->to;
  return skew_axis(scene, SKEW_SPACING_DEFAULT,
                   (SkewRange){scope->from, MAX(to, scope->from + SKEW_RANGE_MIN_LENGTH)});
}

SkewIoSheet *
skew_io_sheet_new(const SkewScene *scene, const SkewScope *scope, guint32 file,
                  SkewProgress *progress, GError **error)
{
  SkewScope whole = skew_scope_keep_limits(scope, SKEW_SCOPE_PROCESSES);
  g_autofree SkewFileUse *uses = skew_file_uses_new(&whole, progress, error);
  if (!uses)
    return NULL;

  g_autoptr(SkewIoSheet) sheet = g_atomic_rc_box_new0(SkewIoSheet);
  sheet->scene = skew_scene_ref(scene);
  sheet->axis = get_axis(scene, scope);
  sheet->file = file < scene->trace->files.len ? file : choose_file(scene->trace, uses);
  Plotting plotting = {sheet, sheet->file == SKEW_NONE ? NULL : &uses[sheet->file],
                       skew_frame_without_lanes(&sheet->axis, SKEW_IO_COLUMNS)};
  if (plotting.use)
    sheet->life = (SkewRange){plotting.use->first, plotting.use->last};
  if (!skew_io_visit(&whole, measure, &plotting, progress, error) ||
      !skew_io_visit(&whole, mark, &plotting, progress, error) ||
      !(sheet->sizes = skew_listing_find("io-sizes")->make(scope, progress, error)))
    return NULL;

  double seconds = (double)skew_range_get_length(plotting.frame.folded) /
                   (double)scene->trace->ticks_per_second / SKEW_IO_COLUMNS;
  for (int x = 0; x < SKEW_IO_COLUMNS; x++) {
    sheet->rates[0][x] /= seconds;
    sheet->rates[1][x] /= seconds;
  }
  return g_steal_pointer(&sheet);
}

static void
clear_sheet(gpointer data)
{
  SkewIoSheet *sheet = data;
  g_clear_pointer(&sheet->sizes, skew_table_unref);
  skew_scene_unref(sheet->scene);
}

SKEW_DEFINE_REFERENCES(SkewIoSheet, skew_io_sheet, clear_sheet)

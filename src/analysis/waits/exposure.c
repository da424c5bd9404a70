#include "analysis/waits/exposure.h"

#include "base/order.h"
#include "model/lean.h"

typedef struct {
  gint64 time;
  gint8 communicating, computing; /* what it adds to the number of such slices */
} Border;

typedef SKEW_VECTOR(Border) Borders;

SKEW_DEFINE_ORDER(compare_borders, Border, SKEW_BY(time))

static void
add_slice(const SkewScope *scope, guint32 location, const SkewSlice *slice, gboolean computes,
          Borders *borders)
{
  gint64 from =
             MAX(skew_scope_get_time(scope, (SkewEventRef){location, slice->begin}), scope->from),
         to = MIN(skew_scope_get_time(scope, (SkewEventRef){location, slice->end}), scope->to);
  gint8 computing = computes ? 1 : 0, communicating = computes ? 0 : 1;

  if (from >= to)
    return;
  skew_vector_push(borders, (Border){from, communicating, computing});
  skew_vector_push(borders, (Border){to, (gint8)-communicating, (gint8)-computing});
}

/* Where there is a GPU, the operators only launch its kernels. Those within a communication copy
 * its data, and hide nothing. */
static void
list_borders(const SkewScope *scope, const SkewProcess *process, Borders *borders)
{
  for (guint32 i = process->first_location; i < process->first_location + process->n_locations;
       i++) {
    const SkewLocation *location = &scope->trace->locations.at[i];
    gboolean may_compute = location->device || !process->devices.len;

    SKEW_FOR_EACH (level, &location->levels) {
      SKEW_FOR_EACH (slice, level) {
        const SkewRegion *region = &scope->trace->regions.at[slice->region];
        if (region->computes ? may_compute && !skew_location_is_idle(location, slice->begin)
                             : region->idle && region->role == SKEW_REGION_COMMUNICATION)
          add_slice(scope, i, slice, region->computes, borders);
      }
    }
  }
  skew_vector_sort(borders, compare_borders);
}

SkewExposure
skew_measure_exposure(const SkewScope *scope)
{
  SkewExposure sum = {0};
  gboolean computes = skew_trace_hands_over_communication(scope->trace);
  for (guint32 i = 0; i < scope->trace->processes.len && computes; i++) {
    Borders borders = {0};
    gint64 n_communicating = 0, n_computing = 0;

    if (skew_scope_has_process(scope, i))
      list_borders(scope, &scope->trace->processes.at[i], &borders);
    SKEW_FOR_EACH (border, &borders) {
      gint64 length = n_communicating ? border->time - border[-1].time : 0;
      skew_add_saturating(&sum.communication, length);
      skew_add_saturating(&sum.exposed, n_computing ? 0 : length);
      n_communicating += border->communicating;
      n_computing += border->computing;
    }
    g_free(borders.at);
  }
  return sum;
}

#include "render/filter.h"

SkewFilter *
skew_filter_new(void)
{
  SkewFilter *filter = g_atomic_rc_box_new0(SkewFilter);
  filter->communicator = SKEW_NONE;
  return filter;
}

SkewFilter *
skew_filter_ref(const SkewFilter *filter)
{
  return filter ? g_atomic_rc_box_acquire((gpointer)filter) : NULL;
}

static void
clear_filter(gpointer data)
{
  SkewFilter *filter = data;
  g_free(filter->hides_process);
  g_free(filter->dims_region);
}

void
skew_filter_unref(SkewFilter *filter)
{
  if (filter)
    g_atomic_rc_box_release_full(filter, clear_filter);
}

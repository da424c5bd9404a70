#include "view/coloring.h"

#include "base/references.h"

#include <glib/gi18n-lib.h>

static const struct {
  const char *name, *title;
} groups[SKEW_N_GROUPS] = {
    [SKEW_GROUP_APPLICATION] = {"application", N_("Application")},
    [SKEW_GROUP_POINT_TO_POINT] = {"point-to-point", N_("Point-to-point")},
    [SKEW_GROUP_COLLECTIVE] = {"collective", N_("MPI collective")},
    [SKEW_GROUP_OTHER_MPI] = {"other-mpi", N_("Other MPI")},
    [SKEW_GROUP_OPENMP] = {"openmp", N_("OpenMP")},
    [SKEW_GROUP_OPENMP_BARRIER] = {"openmp-barrier", N_("OpenMP barrier")},
    [SKEW_GROUP_IO] = {"io", N_("I/O")},
    [SKEW_GROUP_GPU] = {"gpu", N_("GPU")},
    [SKEW_GROUP_IDLE] = {"idle", N_("Idle")},
};

const char *
skew_group_get_name(SkewRegionGroup group)
{
  return groups[group].name;
}

const char *
skew_group_get_title(SkewRegionGroup group)
{
  return _(groups[group].title);
}

static void
copy_color(gpointer region, gpointer color, gpointer coloring)
{
  skew_coloring_set_own(coloring, region, GPOINTER_TO_UINT(color));
}

SkewColoring *
skew_coloring_new_copy(const SkewColoring *coloring)
{
  SkewColoring *copy = g_atomic_rc_box_new(SkewColoring);

  copy->by_group = coloring && coloring->by_group;
  for (SkewRegionGroup group = 0; group < SKEW_N_GROUPS; group++)
    copy->of_group[group] = coloring ? coloring->of_group[group] : SKEW_NO_COLOR;
  copy->of_region = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  if (coloring)
    g_hash_table_foreach(coloring->of_region, copy_color, copy);
  return copy;
}

static void
clear_coloring(gpointer coloring)
{
  g_hash_table_unref(((SkewColoring *)coloring)->of_region);
}

SKEW_DEFINE_REFERENCES(SkewColoring, skew_coloring, clear_coloring)

SkewColor
skew_coloring_get_own(const SkewColoring *coloring, const char *region)
{
  gpointer color;

  return coloring && g_hash_table_size(coloring->of_region) > 0 &&
                 g_hash_table_lookup_extended(coloring->of_region, region, NULL, &color)
             ? GPOINTER_TO_UINT(color)
             : SKEW_NO_COLOR;
}

void
skew_coloring_set_own(SkewColoring *coloring, const char *region, SkewColor color)
{
  g_hash_table_insert(coloring->of_region, g_strdup(region), GUINT_TO_POINTER(color));
}

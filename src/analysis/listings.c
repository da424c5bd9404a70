#include "analysis/listings.h"

#include "analysis/table-list.h"

extern const SkewListing TABLE_RECORDS;
static const SkewListing *const listings[] = {TABLE_POINTERS};

const SkewListing *
skew_listing_get(guint index)
{
  return index < G_N_ELEMENTS(listings) ? listings[index] : NULL;
}

const SkewListing *
skew_listing_get_of_page(gboolean is_of_io, guint index)
{
  for (guint i = 0; i < G_N_ELEMENTS(listings); i++)
    if (listings[i]->is_of_io == is_of_io && index-- == 0)
      return listings[i];
  return NULL;
}

const SkewListing *
skew_listing_find(const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS(listings); i++)
    if (g_str_equal(listings[i]->name, name))
      return listings[i];
  return NULL;
}

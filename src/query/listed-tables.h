/* The tables of analysis/listings.h in SQL. Each is made for the range and the processes of the
 * query that names it.
 */
#pragma once

#include "analysis/listings.h"
#include "query/context.h"

/* With "_" for "-". NULL if a relation has that name, as it is then the one that SQL sees. */
char *skew_listing_dup_sql_name(const SkewListing *listing);
/* In any case of letters. NULL if there is none. */
const SkewListing *skew_listing_find_by_sql_name(const char *name);

/* The timing that is asked is the side after, unless it is the original. */
SkewTable *skew_listing_make_for_query(const SkewListing *listing, const SkewQueryContext *context,
                                       SkewProgress *progress, GError **error);

/* SuiteSparse's CXSparse, in GLib's idiom. */
#pragma once

#include "config.h"

#include <glib.h>

/* Only its real half is needed. */
#define NCOMPLEX
#include CXSPARSE_HEADER

/* It reports a lack of memory, where GLib aborts. */
static inline void
skew_sparse_require(gboolean allocated)
{
  if (!allocated)
    g_error("out of memory for a sparse matrix");
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cs_di, cs_di_spfree)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cs_din, cs_di_nfree)

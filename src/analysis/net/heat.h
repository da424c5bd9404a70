/* How much of a stretch of time each item of a net accounts for. Immutable; any thread. */
#pragma once

#include "analysis/table/scope.h"
#include "analysis/waits/critical-path.h"

typedef enum {
  SKEW_HEAT_NONE,
  SKEW_HEAT_FIRING,   /* the time in each transition */
  SKEW_HEAT_WAITING,  /* for a late sender on each edge, and in each collective transition */
  SKEW_HEAT_CRITICAL, /* of the critical path in each transition, and on each edge */
  SKEW_N_HEATS
} SkewHeatKind;

typedef struct {
  SkewHeatKind kind;
  gint64 ticks[]; /* [item], summed over the scope's processes */
} SkewHeat;

/* "firing" and so on, in options and files; SKEW_N_HEATS if none has that name. */
const char *skew_heat_kind_get_name(SkewHeatKind kind);
SkewHeatKind skew_heat_kind_find(const char *name);
/* Translated. */
const char *skew_heat_kind_get_title(SkewHeatKind kind);

/* The waits and the path are those of the scope's leading timing. */
SkewHeat *skew_heat_new(SkewHeatKind kind, const SkewScope *scope, const SkewWaits *waits,
                        const SkewCriticalPath *path);
SkewHeat *skew_heat_ref(const SkewHeat *self);
void skew_heat_unref(SkewHeat *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewHeat, skew_heat_unref)

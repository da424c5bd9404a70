/* Names one thing in a trace: what a table's row leads to, or what the user has selected. It holds
 * indices into the trace and its causality, so it means the same under every timing. Any thread.
 *
 * A new kind needs a case in skew_highlight_paint() and skew_details_new(). */
#pragma once

#include "model/causality/causality.h"

typedef enum {
  SKEW_ITEM_NONE,
  SKEW_ITEM_MESSAGE,    /* `index` is in the causality's messages */
  SKEW_ITEM_UNMATCHED,  /* `index` counts the location's sends and then its receives */
  SKEW_ITEM_SLICE,      /* `index` is in the level at `depth` */
  SKEW_ITEM_VIOLATION,  /* from cause to effect; `index` is its collective, or SKEW_NONE */
  SKEW_ITEM_GAP,        /* an interval that a correction lengthened */
  SKEW_ITEM_STEP,       /* `to` is stamped before its predecessor */
  SKEW_ITEM_STALL,      /* `to` is the first communication since `from` */
  SKEW_ITEM_COLLECTIVE, /* `index` is in the causality's collectives; its ends depend on a timing */
  SKEW_ITEM_PLACE,      /* `index` is among the trace's; it is looked at after the event `from` */
} SkewItemKind;

/* The fields that its kind does not use are 0. */
typedef struct {
  SkewItemKind kind;
  SkewEventRef from, to; /* the same for a moment */
  guint32 index, depth;
} SkewItem;

#define SKEW_NO_ITEM ((SkewItem){SKEW_ITEM_NONE})

gboolean skew_item_equal(SkewItem a, SkewItem b);

/* `message` may be SKEW_NONE. */
static inline SkewItem
skew_item_of_message(const SkewCausality *causality, guint32 message)
{
  return message == SKEW_NONE ? SKEW_NO_ITEM
                              : (SkewItem){SKEW_ITEM_MESSAGE, causality->messages[message].send,
                                           causality->messages[message].receive, message};
}

static inline SkewItem
skew_item_of_slice(const SkewTrace *trace, guint32 location, guint32 depth, guint32 index)
{
  const SkewSlice *slice = &trace->locations.at[location].levels.at[depth].at[index];
  return (SkewItem){
      SKEW_ITEM_SLICE, {location, slice->begin}, {location, slice->end}, index, depth};
}

/* A gap or a step. */
static inline SkewItem
skew_item_of_interval(SkewItemKind kind, SkewEventRef end)
{
  return (SkewItem){kind, {end.location, end.event - 1}, end};
}

static inline SkewItem
skew_item_of_collective(guint32 collective)
{
  return (SkewItem){SKEW_ITEM_COLLECTIVE, .index = collective};
}

/* The message of one of a location's sends and then receives, or the endpoint if it has none. */
SkewItem skew_item_of_endpoint(const SkewTrace *trace, const SkewCausality *causality,
                               guint32 location, guint32 index);

/* The innermost slice that holds the interval after `event`, or nothing. */
SkewItem skew_item_of_innermost(const SkewTrace *trace, SkewEventRef event);

static inline const SkewSlice *
skew_item_get_slice(SkewItem item, const SkewTrace *trace)
{
  return &trace->locations.at[item.from.location].levels.at[item.depth].at[item.index];
}

/* Paints a net with its marking. Any thread. */
#pragma once

#include "analysis/net/heat.h"
#include "analysis/net/replay.h"
#include "render/net/net-layout.h"

/* It borrows all that it names. */
typedef struct {
  const SkewPen *pen;
  const SkewTrace *trace;
  const SkewNetLayout *layout;
  const SkewMarking *marking;
  const SkewHeat *heat; /* may be NULL */
  gint64 most_heat;     /* which has the strongest colour */
  guint32 selected;     /* an item, or SKEW_NONE */
  double scale;
  SkewNetPoint origin; /* where the net's zero is painted */
} SkewNetDrawing;

void skew_net_drawing_paint(const SkewNetDrawing *drawing);

typedef enum {
  SKEW_NET_SYMBOL_TOKENS,
  SKEW_NET_SYMBOL_UNKNOWN,
  SKEW_NET_SYMBOL_FIRING,
  SKEW_NET_SYMBOL_MESSAGE,
  SKEW_NET_SYMBOL_EARLY,
  SKEW_NET_SYMBOL_HEAT, /* plus its kind */
} SkewNetSymbol;

/* It is a SkewSymbolFunc. */
void skew_net_symbol_paint(const SkewPen *pen, double x, double y, int symbol);

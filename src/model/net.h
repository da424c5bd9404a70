/* The Petri nets of a Kaira project, as their author laid them out. They are part of their trace,
 * and as immutable. Lengths are pixels of Kaira's editor, with y downwards. */
#pragma once

#include "base/vector.h"

typedef enum {
  SKEW_NET_AREA,
  SKEW_NET_EDGE,
  SKEW_NET_PLACE,
  SKEW_NET_TRANSITION,
} SkewNetKind;

typedef struct {
  double x, y;
} SkewNetPoint;

/* An inscription, a guard, a type, an initial marking or a root. */
typedef struct {
  GStrv lines;
  SkewNetPoint corner; /* its top left; NAN if the project does not say */
} SkewNetLabel;

/* Its shape is a rectangle that is grown by its radius, so a usual place is a circle around
 * `corner`. */
typedef struct {
  SkewNetKind kind;
  guint32 net;
  char *name;  /* in one line; that of an edge names its ends */
  GStrv lines; /* of its name as it is drawn; may be none */
  SkewNetPoint corner, size;
  double radius;
  SKEW_VECTOR(SkewNetLabel) labels;
  gboolean has_code, is_collective;
  guint32 place;      /* among the trace's, or SKEW_NONE */
  gboolean is_traced; /* the project says that this place's tokens are recorded */
  /* Of an edge. */
  guint32 from, to; /* items of its net; SKEW_NONE if that lacks one */
  gboolean is_bidirectional;
  SKEW_VECTOR(SkewNetPoint) bends;
} SkewNetItem;

typedef struct {
  SKEW_VECTOR(char *) names;
  SKEW_VECTOR(SkewNetItem) items; /* of all nets */
} SkewNets;

/* The transition that an event fires, or the edge along which it sends. */
typedef struct {
  guint32 event; /* ascending */
  guint32 item;
} SkewNetStep;

typedef SKEW_VECTOR(SkewNetStep) SkewNetSteps;

void skew_nets_clear(SkewNets *nets);
/* Both give an item, or SKEW_NONE. */
guint32 skew_nets_find_place(const SkewNets *nets, guint32 place);
guint32 skew_net_steps_find(const SkewNetSteps *steps, guint32 event);

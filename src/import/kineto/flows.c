/* A flow between two processes becomes a message, and one within a process a hand-over. */
#include "import/kineto/profile.h"

#include "base/order.h"

typedef struct {
  SkewEventRef event;
  guint32 peer, tag;
  gboolean is_send;
} End;

typedef SKEW_VECTOR(End) Ends;

SKEW_DEFINE_ORDER(compare_points, SkewKinetoFlowPoint, SKEW_BY(id), SKEW_BY(time),
                  SKEW_BY(event.location), SKEW_BY(event.event))
SKEW_DEFINE_ORDER(compare_ends, End, SKEW_BY(event.location), SKEW_BY(event.event), SKEW_BY(tag))

static void
add_leg(SkewKinetoProfile *profile, const SkewKinetoFlowPoint *from, const SkewKinetoFlowPoint *to,
        Ends *ends)
{
  guint32 sender = profile->tracks.at[from->event.location].process,
          receiver = profile->tracks.at[to->event.location].process, tag = ends->len / 2;

  if (sender != receiver) {
    skew_vector_push(ends, (End){from->event, receiver, tag, TRUE});
    skew_vector_push(ends, (End){to->event, sender, tag, FALSE});
  } else if (from->time < to->time) {
    skew_kineto_add_handover(profile, SKEW_OPERATION_FLOW, from->event, to->event);
  }
}

/* The points of an id that is used once may be stamped in any order. Otherwise only their times
 * tell which belong together. */
static void
link_flow(SkewKinetoProfile *profile, const SkewKinetoFlowPoint *first,
          const SkewKinetoFlowPoint *end, Ends *ends)
{
  const SkewKinetoFlowPoint *start = NULL, *finish = NULL, *last;
  guint32 n_starts = 0, n_finishes = 0;

  for (const SkewKinetoFlowPoint *point = first; point < end; point++) {
    start = point->phase == 's' && !n_starts++ ? point : start;
    finish = point->phase == 'f' && !n_finishes++ ? point : finish;
  }
  gboolean is_single = n_starts == 1 && n_finishes <= 1;
  last = is_single ? start : NULL;
  for (const SkewKinetoFlowPoint *point = first; point < end; point++) {
    if (is_single && point->phase != 't')
      continue;
    if (last && point->phase != 's')
      add_leg(profile, last, point, ends);
    last = point->phase == 's' || (last && point->phase == 't') ? point : NULL;
  }
  if (is_single && finish && last)
    add_leg(profile, last, finish, ends);
}

void
skew_kineto_link_flows(SkewKinetoProfile *profile)
{
  Ends ends = {0};

  skew_vector_sort(&profile->flows, compare_points);
  for (guint32 first = 0, end = 0; first < profile->flows.len; first = end) {
    while (end < profile->flows.len && profile->flows.at[end].id == profile->flows.at[first].id)
      end++;
    link_flow(profile, profile->flows.at + first, profile->flows.at + end, &ends);
  }
  skew_vector_clear(&profile->flows);

  skew_vector_sort(&ends, compare_ends);
  SKEW_FOR_EACH (end, &ends) {
    SkewLocation *location = &profile->tracks.at[end->event.location].location;
    SkewEndpoints *endpoints = end->is_send ? &location->sends : &location->receives;
    endpoints->location = end->event.location;
    skew_endpoints_add(endpoints, end->event.event, location->routes.len, end->event, 0,
                       (SkewEnding){0});
    skew_vector_push(&location->routes, (SkewRoute){end->peer, SKEW_NONE, end->tag});
    location->kinds.at[end->event.event] = end->is_send ? SKEW_EVENT_SEND : SKEW_EVENT_RECEIVE;
  }
  g_free(ends.at);
}

#include "sync/dial.h"

#include <math.h>

void
skew_dial_turn(SkewDial *dial, const SkewFit *fit, SkewEventRef event)
{
  const SkewFitClock *clock = skew_fit_get_clock(fit, event);
  const SkewKnot *knots = clock->knots.at;
  guint32 n_events = fit->timing->n_events[event.location], place = fit->place_of[event.location];
  guint32 n_steps = skew_fit_count_steps(fit, event), from, to;
  guint32 first = 0,
          end = n_steps < clock->steps.len ? clock->steps.at[n_steps].cuts[place] : n_events;
  double own = skew_fit_get_own_time(fit, event);

  for (guint32 i = 0; i < n_steps; i++)
    first = MAX(first, clock->steps.at[i].cuts[place]);
  skew_fit_locate(clock, own, &from, &to);
  *dial = (SkewDial){
      .times = fit->timing->times[event.location],
      .origin = clock->origin,
      .first_event = first,
      .n_events = end - first,
      .clock = fit->clock_of[event.location],
      .n_steps = n_steps,
      .earliest = -INFINITY,
      .latest = INFINITY,
      .time = knots[from].time,
      .error = knots[from].error + (n_steps ? clock->steps.at[n_steps - 1].rest : 0),
      .drift = to > from
                   ? (knots[to].error - knots[from].error) / (knots[to].time - knots[from].time)
                   : 0,
      .windows_per_ns = SKEW_N_WINDOWS / clock->span,
      .windows_per_event = (double)SKEW_N_WINDOWS / n_events,
  };
  if (clock->knots.len > 2) {
    dial->earliest =
        own < knots[from].time ? -INFINITY : knots[own > knots[to].time ? to : from].time;
    dial->latest = own > knots[to].time ? INFINITY : knots[own < knots[from].time ? from : to].time;
  }
}

/* Reads the events of one location on its clock as that is now estimated. A dial remembers the
 * stretch of the curve that it last read, so that neighbouring events cost no search. It serves
 * one thread, until the fit changes; a zeroed one is ready. */
#pragma once

#include "sync/fit.h"

/* A location's run is divided this often by time and again by its events, so that both a burst and
 * a quiet stretch get their share of windows. */
#define SKEW_N_WINDOWS 64

typedef struct {
  const gint64 *times;
  gint64 origin;
  guint32 first_event, n_events; /* those between the same two steps */
  guint32 clock, n_steps;
  double earliest, latest;   /* the own times between the same two knots */
  double time, error, drift; /* the line there */
  double windows_per_ns, windows_per_event;
} SkewDial;

typedef struct {
  SkewEventRef event;
  guint32 clock;
  guint16 n_steps; /* before it */
  guint16 window;
  double aligned;
} SkewReading;

/* Sets the dial to the stretch around an event. */
void skew_dial_turn(SkewDial *dial, const SkewFit *fit, SkewEventRef event);

/* `event` is on the dial's location, and so is no hub. */
static inline SkewReading
skew_dial_read(SkewDial *dial, const SkewFit *fit, SkewEventRef event)
{
  if (G_UNLIKELY(event.event - dial->first_event >= dial->n_events))
    skew_dial_turn(dial, fit, event);
  double own = (double)(dial->times[event.event] - dial->origin) * fit->tick;
  if (G_UNLIKELY(own < dial->earliest || own > dial->latest))
    skew_dial_turn(dial, fit, event);

  double by_time = own * dial->windows_per_ns;
  return (SkewReading){event, dial->clock, dial->n_steps,
                       (int)CLAMP(by_time, 0, SKEW_N_WINDOWS - 1) +
                           (int)(event.event * dial->windows_per_event),
                       own - (dial->error + dial->drift * (own - dial->time))};
}

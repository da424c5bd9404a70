/* The controls that move the playhead: a slider over the visible range, steps, and playing in
 * either direction, by event or by time. Main thread only. */
#pragma once

#include "ui/state/view-state.h"

#define SKEW_TYPE_PLAYER (skew_player_get_type())
G_DECLARE_FINAL_TYPE(SkewPlayer, skew_player, SKEW, PLAYER, GtkBox)

void skew_player_set_state(SkewPlayer *self, SkewViewState *state);
/* Steps skip the events of these processes. It borrows them, and they may be NULL. */
void skew_player_hide_processes(SkewPlayer *self, const guint8 *hides_process);
/* The state's, or else the start of the visible range. There must be a trace. */
SkewPlayhead skew_player_get_playhead(SkewPlayer *self);

/* A direction is 1 or -1. Playing in the same one again pauses, as does 0. */
void skew_player_step(SkewPlayer *self, int direction);
void skew_player_play(SkewPlayer *self, int direction);
/* To an end of the visible range. */
void skew_player_skip(SkewPlayer *self, int direction);

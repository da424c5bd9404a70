#include "ui/state/hand-shift.h"

#include "render/timeline/lane-names.h"
#include "render/timeline/ruler.h"

#include <glib/gi18n.h>
#include <math.h>

struct SkewHandShift {
  SkewViewState *state;
  SkewDocument *document;
  char *name;
  gint64 first_ns, view_ns, wanted_ns;
  gboolean waits; /* for the running correction to end */
};

static const char *
get_name(const SkewHandShift *self, const SkewLane *lane)
{
  return skew_lane_get_clock_name(lane, skew_view_state_get_scene(self->state)->trace);
}

static gboolean
find_shift(const SkewHandShift *self, const char *name, gint64 *ns)
{
  if (self->waits && g_str_equal(name, self->name)) {
    *ns = self->wanted_ns;
    return TRUE;
  }
  const SkewSettings *settings = skew_document_get_settings(self->document);
  for (guint32 i = 0; i < settings->shifts.len; i++) {
    if (g_str_equal(settings->shifts.at[i].name, name)) {
      *ns = settings->shifts.at[i].ns;
      return TRUE;
    }
  }
  return FALSE;
}

static void
apply(SkewHandShift *self)
{
  self->waits = FALSE;
  g_autoptr(SkewSettings) settings =
      skew_settings_new_copy(skew_document_get_settings(self->document));
  SkewGapRule gap_rule = skew_document_get_gap_rule(self->document);
  skew_view_state_hold_range(self->state);
  if (settings->logical != SKEW_LOGICAL_NONE)
    skew_document_report_adjustment(
        self->document, _("Switched the logical clock off, as it would hide violations"));
  /* Apart from the shift, so that all moves of a drag are one step to undo. */
  settings->logical = SKEW_LOGICAL_NONE;
  skew_document_set_settings(self->document, settings, gap_rule);
  skew_settings_set_shift(settings, self->name, self->wanted_ns);
  skew_document_set_settings(self->document, settings, gap_rule);
}

/* Starting anew at every move of the pointer would never let a long correction end. */
static void
apply_when_idle(SkewHandShift *self)
{
  if (self->waits && !skew_document_is_correcting(self->document))
    apply(self);
}

static void
forget(SkewHandShift *self)
{
  self->waits = FALSE;
  g_clear_pointer(&self->name, g_free);
}

SkewHandShift *
skew_hand_shift_new(SkewViewState *state)
{
  SkewHandShift *self = g_new0(SkewHandShift, 1);
  self->state = state;
  self->document = skew_view_state_get_document(state);
  g_signal_connect_swapped(self->document, "opened", G_CALLBACK(forget), self);
  g_signal_connect_data(self->document, "changed", G_CALLBACK(apply_when_idle), self, NULL,
                        G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return self;
}

void
skew_hand_shift_free(SkewHandShift *self)
{
  g_signal_handlers_disconnect_by_data(self->document, self);
  g_free(self->name);
  g_free(self);
}

gboolean
skew_hand_shift_is_possible(const SkewHandShift *self)
{
  const SkewVersion *corrected = skew_document_get_corrected(self->document);
  return corrected && corrected->session->correction &&
         skew_view_state_get_shown(self->state) & SKEW_SHOWN_CORRECTED;
}

void
skew_hand_shift_begin(SkewHandShift *self, const SkewLane *lane)
{
  if (self->waits && !g_str_equal(self->name, get_name(self, lane)))
    apply(self);
  SkewAxis axis = skew_view_state_get_axis(self->state);
  const SkewTrace *trace = axis.scene->trace;
  if (!find_shift(self, get_name(self, lane), &self->first_ns))
    self->first_ns = skew_trace_to_ns(trace, skew_axis_get_displacement(&axis, lane->location));
  g_free(self->name);
  self->name = g_strdup(get_name(self, lane));
  self->view_ns = skew_trace_to_ns(
      trace, skew_range_get_length(skew_folds_fold_range(&axis.folds, axis.range)));
}

void
skew_hand_shift_move(SkewHandShift *self, double lengths)
{
  if (!self->name)
    return;
  double exact = lengths * (double)self->view_ns;
  /* Away from zero, so that a key moves the clock at the deepest zoom too. */
  __int128 ns = self->first_ns + (__int128)(exact < 0 ? floor(exact) : ceil(exact));
  self->wanted_ns = (gint64)CLAMP(ns, -SKEW_TIME_MAX, SKEW_TIME_MAX);
  self->waits = TRUE;
  apply_when_idle(self);
}

void
skew_hand_shift_reset(SkewHandShift *self, const SkewLane *lane)
{
  forget(self);
  g_autoptr(SkewSettings) settings =
      skew_settings_new_copy(skew_document_get_settings(self->document));
  skew_settings_remove_shift(settings, get_name(self, lane));
  skew_document_set_settings(self->document, settings, skew_document_get_gap_rule(self->document));
}

char *
skew_hand_shift_dup_text(const SkewHandShift *self, const SkewLane *lane)
{
  gint64 ns;
  const char *name = get_name(self, lane);
  if (!find_shift(self, name, &ns))
    return NULL;
  g_autofree char *length = skew_ruler_dup_time(ABS(ns));
  return g_strdup_printf(_("%s shifted by %s%s"), name, ns < 0 ? "−" : "+", length);
}

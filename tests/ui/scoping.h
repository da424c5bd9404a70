/* Filters the view, and reads what a page says that it covers. */
#pragma once

#include "driver.h"
#include "ui/pages/page.h"
#include "ui/widgets/scope-bar.h"

static inline void
hide_process(const Driver *driver, guint32 process)
{
  const SkewTrace *trace = skew_view_state_get_scene(driver->state)->trace;
  g_autoptr(SkewFilter) filter =
      skew_filter_new_copy(skew_view_state_get_filter(driver->state), trace);

  if (!filter->hides_process)
    filter->hides_process = g_new0(guint8, trace->processes.len);
  filter->hides_process[process] = TRUE;
  skew_view_state_set_filter(driver->state, filter);
  driver_settle(driver);
}

static inline SkewScopeBar *
get_scope_bar(const Driver *driver)
{
  driver_settle(driver);
  return driver_find_in(
      driver_find(driver, skew_view_state_get_page(driver->state)->name, SKEW_TYPE_PAGE), NULL,
      SKEW_TYPE_SCOPE_BAR);
}

#define assert_scope(driver, text)                                                                 \
  g_assert_cmpstr(skew_scope_bar_get_text(get_scope_bar(driver)), ==, text)

static inline const char *
read_scope_note(const Driver *driver)
{
  return gtk_label_get_text(driver_find_in(get_scope_bar(driver), "scope-note", GTK_TYPE_LABEL));
}

static inline void
widen_scope(const Driver *driver, const char *label)
{
  GtkWidget *button = driver_find_in(get_scope_bar(driver), label, GTK_TYPE_BUTTON);

  g_assert_true(gtk_widget_get_visible(button));
  g_signal_emit_by_name(button, "clicked");
  driver_settle(driver);
}

/* A narrow drop-down that can be searched, for names that may be long and number thousands. Main
 * thread only. */
#pragma once

#include "model/trace.h"

#include <gtk/gtk.h>

/* Floating, and empty until it gets a GtkStringList as its model. `label` is for screen readers. */
GtkDropDown *skew_name_chooser_new(const char *label, int max_characters);

/* Lets the button of any drop-down of strings shrink, and limits its width and its list's unless
 * that is -1. */
void skew_drop_down_ellipsize(GtkDropDown *chooser, int max_characters);

/* Lists `first`, unless it is NULL, then the hosts and then the processes. */
void skew_name_chooser_list_trace(GtkDropDown *chooser, const char *first, const SkewTrace *trace);

/* NULL if it lists none. */
const char *skew_name_chooser_get_name(GtkDropDown *chooser);

/* A searchable list of one facet's entries with their ticks; that of the regions is also their
 * legend. It makes rows only for what is in view. Main thread only.
 *
 * Signals:
 *   "chosen"  (const SkewFilter *filter), the one that it was given with the user's change */
#pragma once

#include "ui/state/annotations.h"
#include "view/choices.h"

#include <gtk/gtk.h>

#define SKEW_TYPE_CHOICE_LIST (skew_choice_list_get_type())
G_DECLARE_FINAL_TYPE(SkewChoiceList, skew_choice_list, SKEW, CHOICE_LIST, GtkBox)

/* Takes `choices`, which may be NULL. The list is hidden while it has no entries. */
void skew_choice_list_set_choices(SkewChoiceList *self, SkewChoices *choices);
void skew_choice_list_set_filter(SkewChoiceList *self, const SkewFilter *filter);
/* The list of regions borrows them, for their colours. */
void skew_choice_list_set_annotations(SkewChoiceList *self, SkewAnnotations *annotations);

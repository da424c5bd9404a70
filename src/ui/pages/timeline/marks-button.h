/* The button that lists the user's marks, and their actions in the window's group "marks". Main
 * thread only. */
#pragma once

#include "ui/state/view-state.h"
#include "ui/widgets/toast.h"

#include <adwaita.h>

#define SKEW_TYPE_MARKS_BUTTON (skew_marks_button_get_type())
G_DECLARE_FINAL_TYPE(SkewMarksButton, skew_marks_button, SKEW, MARKS_BUTTON, AdwBin)

/* Call once it is in its window. Borrows all three; `view` places new marks. */
void skew_marks_button_attach(SkewMarksButton *self, SkewViewState *state, SkewToast *toast,
                              GtkWidget *view);

/* Asks for the format, size and parts of a picture, and shows it as it will be. Main thread only.
 *
 * Signals:
 *   "chosen"  (const SkewPictureChoices *), after which it closes */
#pragma once

#include "render/picture.h"

#include <adwaita.h>

typedef struct {
  const char *format; /* "png", "svg" or "pdf" */
  SkewPictureSize size;
  int scale; /* of a PNG */
  gboolean dark;
  SkewOmissions omits;
} SkewPictureChoices;

#define SKEW_TYPE_PICTURE_DIALOG (skew_picture_dialog_get_type())
G_DECLARE_FINAL_TYPE(SkewPictureDialog, skew_picture_dialog, SKEW, PICTURE_DIALOG, AdwWindow)

/* NULL if there is nothing to show any more. */
typedef SkewPicture *SkewPictureMaker(GtkWindow *parent, const SkewPictureChoices *choices);

/* `can_omit` has the parts that this picture has. */
GtkWindow *skew_picture_dialog_new(GtkWindow *parent, const SkewPictureChoices *choices,
                                   SkewOmissions can_omit, SkewPictureMaker *make);

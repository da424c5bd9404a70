/* The base class of the window's pages, and their list. Main thread only.
 *
 * Signals:
 *   "changed"  its picture or its table has come or gone */
#pragma once

#include "render/picture.h"
#include "ui/state/system-logs.h"
#include "ui/state/workbench.h"
#include "ui/widgets/toast.h"

#include <adwaita.h>

/* The window owns all of it. */
typedef struct {
  SkewWorkbench bench;
  SkewSystemLogs *system_logs;
  SkewToast *toast;
  GtkStack *pages; /* by their names */
} SkewPageContext;

/* What a page has to export, borrowed until the main loop runs again. */
typedef struct {
  const char *picture_name, *table_name; /* for their files */
  int width, height;                     /* of the picture on screen; 0 if there is none */
  const SkewTable *table;                /* sorted as on screen, or NULL */
  const char *coverage;                  /* what its picture covers; NULL if that says so itself */
  gboolean has_marks, has_counters;      /* in its picture */
} SkewPageContent;

#define SKEW_TYPE_PAGE (skew_page_get_type())
G_DECLARE_DERIVABLE_TYPE(SkewPage, skew_page, SKEW, PAGE, GtkBox)

struct _SkewPageClass {
  GtkBoxClass parent_class;
  SkewPageInfo info;

  /* Called once, when all pages are in their window and before it is shown. */
  void (*attach)(SkewPage *self, const SkewPageContext *context);
  /* The user has turned to it. By default its first widget takes the focus, unless one has it. */
  void (*enter)(SkewPage *self);
  /* By default there is nothing. */
  SkewPageContent (*get_content)(SkewPage *self);
  /* Called only while the content has a width. */
  SkewPicture *(*new_picture)(SkewPage *self, SkewPictureStyle style);
  /* Both may be NULL. They keep what belongs in a session in the group of the page's name. The
   * second takes its default for a key that is missing or unfit. */
  void (*save)(SkewPage *self, GKeyFile *keys);
  void (*restore)(SkewPage *self, GKeyFile *keys);
};

/* The pages in the order of their buttons, and NULL after the last. */
SkewPageClass *skew_page_class_get(guint index);

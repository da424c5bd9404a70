/* The pictures that `render` paints, and the session that may set them up. */
#pragma once

#include "cli/sides.h"
#include "render/picture.h"
#include "view/saved/saved-session.h"

typedef struct {
  SkewSides *sides;                /* loaded */
  SkewSavedSession *saved;         /* the defaults, if none was given */
  const SkewSession *pinned;       /* may be NULL */
  const char *view, *show, *file;  /* likewise */
  const char *at, *net, *color_by; /* likewise; the net's options, which are valid */
  SkewPictureStyle style;          /* without a height, it gets what it needs */
} SkewRendering;

SkewPicture *skew_rendering_new_picture(const SkewRendering *rendering, GError **error);

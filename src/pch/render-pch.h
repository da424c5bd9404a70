/* Precompiled for the painting. */
#include <gio/gio.h>
#include <pango/pangocairo.h>

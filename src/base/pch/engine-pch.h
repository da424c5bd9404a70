/* Precompiled for the engine. clang-tidy goes without, so each source includes what it uses. */
#ifndef __clang_analyzer__
#include <gio/gio.h>
#endif

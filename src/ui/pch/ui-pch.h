/* Precompiled for the window. clang-tidy goes without, so each source includes what it uses. */
#ifndef __clang_analyzer__
#include <adwaita.h>
#endif

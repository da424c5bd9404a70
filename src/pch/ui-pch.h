/* Precompiled for the window, where it takes most of each source's time. */
#include <adwaita.h>

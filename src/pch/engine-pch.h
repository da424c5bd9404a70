/* Precompiled for the engine. Each source still includes what it uses. */
#include <gio/gio.h>

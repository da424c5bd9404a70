#include "model/installation.h"
#include "model/memory.h"
#include "ui/application.h"

#include <glib/gi18n.h>

int
main(int argc, char **argv)
{
  skew_memory_tune();
  skew_installation_translate();
  g_set_application_name(_("Skewscope"));

  g_autoptr(SkewApplication) application = skew_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}

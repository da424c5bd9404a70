#include "config.h"

#include "model/memory.h"
#include "ui/application.h"

#include <glib/gi18n.h>
#include <locale.h>

int
main(int argc, char **argv)
{
  skew_memory_tune();
  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
  g_set_application_name(_("Skewscope"));

  g_autoptr(SkewApplication) application = skew_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}

/* Writes the files of data/examples/simulated-outage. */
#include "support/outage.h"

int
main(int argc, char **argv)
{
  if (argc != 2 || g_file_test(argv[1], G_FILE_TEST_EXISTS)) {
    g_printerr("Usage: simulate-outage NEW-FOLDER\n");
    return 2;
  }
  outage_write(argv[1], TRUE);
  return 0;
}

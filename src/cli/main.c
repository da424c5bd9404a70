#include "cli/command.h"

#include <glib/gi18n.h>

static const SkewCommandEntry commands[] = {
    {"check", N_("Count a trace’s violations"), skew_command_check},
    {"sync", N_("Correct a trace and write the result"), skew_command_sync},
    {"analyze", N_("Say who makes whom wait, and why"), skew_command_analyze},
    {"compare", N_("Compare a trace with a corrected one"), skew_command_compare},
    {"table", N_("Print a table as CSV or JSON"), skew_command_table},
    {"query", N_("Run an SQL query"), skew_command_query},
    {"metric", N_("Evaluate a metric"), skew_command_metric},
    {"render", N_("Paint a timeline or a chart as PNG, SVG or PDF"), skew_command_render},
    {"convert", N_("Write a trace in another format"), skew_command_convert},
    {"recovery", N_("Find failures and recoveries in a system’s logs"), skew_command_recovery},
    {NULL},
};

int
main(int argc, char **argv)
{
  return skew_program_run(&(SkewProgram){"skewscope-cli", "", commands}, argv);
}

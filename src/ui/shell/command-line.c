#include "ui/shell/command-line.h"

#include "base/duration.h"
#include "export/export.h"

/* The clipboard holds text, so other bytes are written as escapes, in POSIX's $'…'. */
static void
append_path(GString *command, const char *path)
{
  if (!path[strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-")]) {
    g_string_append(command, path);
  } else if (g_utf8_validate(path, -1, NULL)) {
    g_autofree char *quoted = g_shell_quote(path);
    g_string_append(command, quoted);
  } else {
    g_autofree char *escaped = g_strescape(path, NULL);
    g_autoptr(GString) inside = g_string_new(escaped);
    g_string_replace(inside, "'", "\\'", 0);
    g_string_append_printf(command, "$'%s'", inside->str);
  }
}

static char *
dup_target(const char *source, const SkewTrace *trace)
{
  const char *dot = strrchr(strrchr(source, G_DIR_SEPARATOR), '.');
  g_autofree char *stem = dot ? g_strndup(source, dot - source) : g_strdup(source);
  const char *suffix = skew_export_get_format(trace, 0)->suffix;
  g_autofree char *folder = g_path_get_dirname(source);
  return suffix ? g_strconcat(stem, "-corrected.", suffix, NULL)
                : g_strconcat(folder, "-corrected/", NULL);
}

char *
skew_dup_command_line(SkewDocument *document)
{
  const SkewTrace *trace = skew_document_get_original(document)->scene->trace;
  SkewGapRule rule = skew_document_get_gap_rule(document);
  g_autofree char *source = g_canonicalize_filename(trace->path, NULL);
  g_autofree char *target = dup_target(source, trace);
  g_autofree char *options = skew_settings_dup_options(skew_document_get_settings(document));
  g_autofree char *gap_min = skew_duration_dup_exact(rule.min_ns);
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  GString *command = g_string_new("skewscope-cli sync ");

  append_path(command, source);
  g_string_append(command, " -o ");
  append_path(command, target);
  g_string_append_printf(command, " %s", options);
  if (rule.min_ns != SKEW_GAP_RULE_DEFAULT.min_ns)
    g_string_append_printf(command, " --gap-min %s", gap_min);
  if (rule.min_percent != SKEW_GAP_RULE_DEFAULT.min_percent)
    g_string_append_printf(command, " --gap-percent %s",
                           g_ascii_formatd(number, sizeof number, "%.15g", rule.min_percent));
  return g_string_free(command, FALSE);
}

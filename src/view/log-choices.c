#include "view/log-choices.h"

#include "analysis/recovery/wall-time.h"
#include "base/error.h"

#include <glib/gi18n-lib.h>

void
skew_log_choices_clear(SkewLogChoices *choices)
{
  g_strfreev(choices->logs);
  g_free(choices->rules);
  g_free(choices->jobs);
  g_free(choices->year);
  g_free(choices->zone);
  g_free(choices->start);
  *choices = (SkewLogChoices){0};
}

void
skew_log_choices_copy(SkewLogChoices *to, const SkewLogChoices *from)
{
  SkewLogChoices copy = {g_strdupv(from->logs), g_strdup(from->rules), g_strdup(from->jobs),
                         g_strdup(from->year),  g_strdup(from->zone),  g_strdup(from->start)};
  skew_log_choices_clear(to);
  *to = copy;
}

static SkewLogbook *
read_logbook(const SkewLogChoices *choices, gint64 near, SkewProgress *progress, GError **error)
{
  gint64 year = 0;

  if (choices->year &&
      !g_ascii_string_to_signed(choices->year, 10, SKEW_FIRST_YEAR, SKEW_LAST_YEAR, &year, NULL)) {
    skew_fail(error, SKEW_ERROR_BAD_VALUE, _("“%s” is not a year from %d to %d."), choices->year,
              SKEW_FIRST_YEAR, SKEW_LAST_YEAR);
    return NULL;
  }
  return skew_logbook_read(&(SkewLogRequest){choices->logs, choices->rules, choices->jobs,
                                             (int)year, choices->zone, near},
                           progress, error);
}

SkewPlacement *
skew_log_choices_place(const SkewLogChoices *choices, SkewLogbook **logbook, const SkewScene *scene,
                       SkewProgress *progress, GError **error)
{
  gint64 start = 0;

  if (choices->start && !skew_wall_time_parse(choices->start, choices->zone, &start, error))
    return NULL;
  if (!*logbook)
    *logbook = read_logbook(choices, choices->start ? start : scene->trace->date, progress, error);
  return *logbook ? skew_placement_new(*logbook, scene->trace, scene->causality, scene->timing,
                                       choices->start ? &start : NULL, progress, error)
                  : NULL;
}

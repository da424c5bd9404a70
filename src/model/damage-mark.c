#include "model/damage-mark.h"

#include <glib/gi18n.h>
#include <string.h>

#define VERSION "1"
#define CUT "cut="
/* A mark must fit in the header of a .ktt. */
#define MAX_CUT_LENGTH (16 << 10)

/* The damage that an export would hide. */
static const SkewNoticeKind notice_kinds[] = {
    SKEW_NOTICE_MISSING_FILE, SKEW_NOTICE_TRUNCATED_FILE, SKEW_NOTICE_DAMAGED_DEFINITIONS,
    SKEW_NOTICE_NO_TICK_RATE, SKEW_NOTICE_ABSURD_TIME,    SKEW_NOTICE_UNKNOWN_RECORD,
    SKEW_NOTICE_MISSING_RANK,
};

/* The causes are those, and then these. */
enum {
  CAUSE_RUNNING = G_N_ELEMENTS(notice_kinds),
  CAUSE_OTHER,
  N_CAUSES
};

/* A bit for each. */
typedef guint Causes;

static const char *
get_name(guint cause)
{
  return cause < CAUSE_RUNNING    ? skew_notice_get_name(notice_kinds[cause])
         : cause == CAUSE_RUNNING ? "running"
                                  : "other";
}

static const char *
get_title(guint cause)
{
  return cause < CAUSE_RUNNING    ? skew_notice_get_title(notice_kinds[cause])
         : cause == CAUSE_RUNNING ? _("A run that had not ended")
                                  : _("Damage of an unknown kind");
}

static Causes
find_causes(const SkewTrace *trace)
{
  Causes causes = trace->is_growing ? 1U << CAUSE_RUNNING : 0;

  for (guint cause = 0; cause < CAUSE_RUNNING; cause++)
    if (trace->notices.count[notice_kinds[cause]])
      causes |= 1U << cause;
  return causes;
}

/* `cut`, if it is given, receives the list of locations, if there is one. */
static Causes
parse(const char *mark, char **cut)
{
  if (!mark)
    return 0;
  if (!g_str_has_prefix(mark, VERSION " "))
    return 1U << CAUSE_OTHER;

  g_auto(GStrv) words = g_strsplit(mark, " ", -1);
  Causes causes = 0;
  for (char **word = words + 1; *word; word++) {
    guint cause = 0;
    while (cause < CAUSE_OTHER && !g_str_equal(*word, get_name(cause)))
      cause++;
    if (!g_str_has_prefix(*word, CUT))
      causes |= 1U << cause;
    else if (cut && !*cut)
      *cut = g_strdup(*word + strlen(CUT));
  }
  return causes ? causes : 1U << CAUSE_OTHER;
}

static gboolean
is_cut(const SkewTrace *trace, guint32 location)
{
  return location < trace->locations.len &&
         (trace->is_growing || trace->locations.at[location].cut_short);
}

static void
append_cut(GString *mark, const SkewTrace *trace)
{
  const char *separator = " " CUT;

  for (guint32 first = 0; first < trace->locations.len; first++) {
    if (!is_cut(trace, first))
      continue;
    /* Once there is no more room, all the rest may have been cut. */
    guint32 last = mark->len > MAX_CUT_LENGTH ? trace->locations.len - 1 : first;
    while (is_cut(trace, last + 1))
      last++;
    g_string_append_printf(mark, "%s%u", separator, first);
    if (last > first)
      g_string_append_printf(mark, "-%u", last);
    separator = ",";
    first = last;
  }
}

char *
skew_damage_mark_dup(const SkewTrace *trace)
{
  Causes causes = find_causes(trace) | parse(trace->damage_mark, NULL);
  if (!causes)
    return NULL;

  GString *mark = g_string_new(VERSION);
  for (guint cause = 0; cause < N_CAUSES; cause++)
    if (causes & 1U << cause)
      g_string_append_printf(mark, " %s", get_name(cause));
  append_cut(mark, trace);
  return g_string_free(mark, FALSE);
}

/* `cut` is one of the locations that end early, or NULL. */
static void
add_notice(SkewNotices *notices, Causes causes, const SkewLocation *cut)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint cause = 0; cause < N_CAUSES; cause++)
    if (causes & 1U << cause)
      g_string_append_printf(text, "%s%s", text->len ? "; " : "", get_title(cause));
  if (cut)
    /* Translators: kinds of damage, and a location such as “Process 3”. */
    skew_notices_add(notices, SKEW_NOTICE_DAMAGED_SOURCE, causes != 0,
                     _("%s (the first incomplete location is %s)"), text->str, cut->name);
  else
    skew_notices_add(notices, SKEW_NOTICE_DAMAGED_SOURCE, causes != 0, "%s", text->str);
}

void
skew_damage_mark_announce(const SkewTrace *trace, SkewNotices *notices)
{
  guint32 first = 0;

  while (first < trace->locations.len && !is_cut(trace, first))
    first++;
  add_notice(notices, find_causes(trace),
             first < trace->locations.len ? &trace->locations.at[first] : NULL);
}

/* Ranges ascend, so each location is visited once. Returns the first, or NULL. */
static const SkewLocation *
cut_locations(SkewTrace *trace, char *list)
{
  const SkewLocation *earliest = NULL;
  guint64 next = 0;

  for (char *range; (range = strsep(&list, ",")) && g_ascii_isdigit(*range);) {
    guint64 first = g_ascii_strtoull(range, &range, 10);
    guint64 last = *range == '-' ? g_ascii_strtoull(range + 1, NULL, 10) : first;
    for (next = MAX(next, first); next <= last && next < trace->locations.len; next++) {
      trace->locations.at[next].cut_short = TRUE;
      earliest = earliest ? earliest : &trace->locations.at[next];
    }
  }
  return earliest;
}

void
skew_damage_mark_apply(SkewTrace *trace)
{
  g_autofree char *cut = NULL;
  Causes causes = parse(trace->damage_mark, &cut);

  add_notice(&trace->notices, causes, cut_locations(trace, cut));
}

/* The rows of the Correction panel, as data. A new setting or choice is one more entry here. */
#pragma once

#include "analysis/gaps.h"
#include "sync/settings.h"

/* Everything that the rows edit. */
typedef struct {
  SkewSettings settings;
  SkewGapRule gap_rule;
} SkewSettingValues;

typedef enum {
  SKEW_SETTING_CHOICE,   /* an enum */
  SKEW_SETTING_SWITCH,   /* a gboolean */
  SKEW_SETTING_DURATION, /* a gint64 of nanoseconds */
  SKEW_SETTING_PERCENT,  /* a double */
} SkewSettingKind;

typedef struct {
  int value;
  const char *title;
} SkewSettingChoice;

/* All words are to be translated with _(). */
typedef struct {
  const char *name;  /* of the row's widget; the command line's option where there is one */
  const char *group; /* starts a group with this title; NULL continues the last */
  const char *title, *help;
  SkewSettingKind kind;
  gsize offset;                                      /* into SkewSettingValues */
  const SkewSettingChoice *choices;                  /* up to one without a title */
  gboolean (*applies)(const SkewSettings *settings); /* NULL if it always does */
} SkewSetting;

/* NULL after the last. */
const SkewSetting *skew_setting_get(guint index);

/* For the kinds that are typed. Parsing changes nothing if the text is bad. */
char *skew_setting_dup_text(const SkewSetting *setting, const SkewSettingValues *values);
gboolean skew_setting_parse(const SkewSetting *setting, const char *text, SkewSettingValues *values,
                            GError **error);

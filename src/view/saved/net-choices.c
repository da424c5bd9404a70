#include "view/saved/net-choices.h"

#define GROUP "net"

SkewNetChoices
skew_net_choices_load(GKeyFile *keys, const SkewTrace *trace)
{
  g_autofree char *heat = g_key_file_get_string(keys, GROUP, "ColorBy", NULL);
  guint64 net = g_key_file_has_key(keys, GROUP, "Net", NULL)
                    ? g_key_file_get_uint64(keys, GROUP, "Net", NULL)
                    : SKEW_NONE,
          location = g_key_file_get_uint64(keys, GROUP, "Location", NULL),
          event = g_key_file_get_uint64(keys, GROUP, "Event", NULL);
  SkewNetChoices choices = {
      net < trace->nets.names.len ? net : SKEW_NONE, skew_heat_kind_find(heat) % SKEW_N_HEATS,
      g_key_file_has_key(keys, GROUP, "Event", NULL) && location < trace->locations.len &&
          event < trace->locations.at[location].kinds.len};

  if (choices.has_playhead)
    choices.playhead = (SkewPlayhead){
        {location, event}, skew_time_add(g_key_file_get_int64(keys, GROUP, "Later", NULL), 0)};
  return choices;
}

void
skew_net_choices_save(SkewNetChoices choices, GKeyFile *keys)
{
  if (choices.net != SKEW_NONE)
    g_key_file_set_uint64(keys, GROUP, "Net", choices.net);
  if (choices.heat)
    g_key_file_set_string(keys, GROUP, "ColorBy", skew_heat_kind_get_name(choices.heat));
  if (!choices.has_playhead)
    return;
  g_key_file_set_uint64(keys, GROUP, "Location", choices.playhead.event.location);
  g_key_file_set_uint64(keys, GROUP, "Event", choices.playhead.event.event);
  g_key_file_set_int64(keys, GROUP, "Later", choices.playhead.later);
}

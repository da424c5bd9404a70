#include "import/kineto/profile.h"

void
skew_kineto_add_handover(SkewKinetoProfile *profile, SkewOperation operation, SkewEventRef cause,
                         SkewEventRef effect)
{
  skew_vector_push(&profile->tracks.at[cause.location].location.calls,
                   (SkewCall){cause.event, cause.event, SKEW_NONE, profile->n_handovers, operation,
                              SKEW_ROLE_GIVES});
  skew_vector_push(&profile->tracks.at[effect.location].location.calls,
                   (SkewCall){effect.event, effect.event, SKEW_NONE, profile->n_handovers++,
                              operation, SKEW_ROLE_WAITS});
}

guint32
skew_kineto_add_route(SkewLocation *location, SkewIndexMap *known, SkewRoute route)
{
  guint32 *index =
      skew_index_map_insert(known, (guint64)route.peer << 32 | route.communicator, route.tag);
  if (*index == SKEW_NONE) {
    *index = location->routes.len;
    skew_vector_push(&location->routes, route);
  }
  return *index;
}

void
skew_kineto_track_clear(SkewKinetoTrack *track)
{
  g_free(track->pid);
  g_free(track->tid);
  g_free(track->records.at);
  skew_index_map_clear(&track->shapes);
  g_free(track->brackets.at);
  skew_location_clear_events(&track->location);
  g_free(track->location.name);
  g_free(track->times.at);
}

void
skew_kineto_profile_clear(SkewKinetoProfile *profile)
{
  skew_json_header_clear(&profile->header);
  skew_distribution_clear(&profile->distribution);
  g_free(profile->events.at);
  skew_kineto_file_clear(&profile->file);
  SKEW_FOR_EACH (track, &profile->tracks)
    skew_kineto_track_clear(track);
  g_free(profile->tracks.at);
  SKEW_FOR_EACH (name, &profile->names)
    g_free(name->text);
  g_free(profile->names.at);
  skew_names_clear(&profile->processes);
  skew_names_clear(&profile->devices);
  g_free(profile->flows.at);
  g_free(profile->late_ends.at);
  SKEW_FOR_EACH (communication, &profile->communications)
    g_free(communication->group);
  g_free(profile->communications.at);
  skew_notices_clear(&profile->notices);
}

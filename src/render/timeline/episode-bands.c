#include "render/timeline/episode-bands.h"

#include "analysis/recovery/placement-text.h"

#include <glib/gi18n-lib.h>

static SkewHostBand
get_band(gconstpointer source, guint32 index)
{
  const SkewPlacedEpisode *placed = &((const SkewPlacement *)source)->episodes.at[index];
  return (SkewHostBand){placed->from, placed->to, placed->concerns_all, placed->hosts};
}

static char *
dup_label(gconstpointer source, guint32 index, guint32 n, gboolean brief)
{
  const SkewPlacement *placement = source;
  const SkewEpisode *episode = placement->episodes.at[index].episode;

  if (n > 1)
    return g_strdup_printf(g_dngettext(NULL, "%u recovery", "%u recoveries", n), n);
  return brief ? g_strdup(episode->component) : skew_episode_dup_title(episode, placement->logbook);
}

static char *
dup_tooltip(gconstpointer source, guint32 index)
{
  g_autofree char *title = dup_label(source, index, 1, FALSE);
  return g_strdup_printf(_("In the system’s log: %s"), title);
}

static char *
dup_stall_note(gconstpointer source, SkewStall stall, const SkewTiming *timing)
{
  return skew_placement_dup_coincidence(source, stall, timing);
}

SkewHostBands
skew_episode_bands(const SkewPlacement *placement)
{
  static const SkewHostBandsKind kind = {N_("Recovery"),
                                         (GBoxedCopyFunc)skew_placement_ref,
                                         (GDestroyNotify)skew_placement_unref,
                                         get_band,
                                         dup_label,
                                         dup_tooltip,
                                         dup_stall_note};
  return placement ? (SkewHostBands){&kind, placement, placement->trace, placement->episodes.len}
                   : (SkewHostBands){0};
}

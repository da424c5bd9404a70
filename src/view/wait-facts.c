#include "view/wait-facts.h"

#include "base/duration.h"
#include "model/causality/waiting.h"

#include <glib/gi18n-lib.h>

static char *
dup_length(const SkewFacts *facts, const SkewScene *scene, SkewEventRef event)
{
  const SkewWait *wait = skew_scene_waits_find(&scene->waits, facts->subject->item);
  return skew_duration_dup_text(wait ? skew_trace_to_ns(scene->trace, wait->length) : 0);
}

static char *
dup_cause(const SkewFacts *facts, const SkewScene *scene, SkewEventRef event)
{
  const SkewWait *wait = skew_scene_waits_find(&scene->waits, facts->subject->item);
  return g_strdup(wait ? scene->trace->locations.at[wait->cause.location].name : "–");
}

void
skew_facts_add_wait(const SkewFacts *facts)
{
  SkewItem slice = facts->subject->item;

  for (guint i = facts->timings->len; i-- > 0;) {
    const SkewSceneWaits *waits = &facts->timings->at[i].scene->waits;
    const SkewWait *wait = skew_scene_waits_find(waits, slice);
    if (!wait)
      continue;
    const SkewWaitSite *site = &waits->all->sites->of_location[slice.to.location].at[wait->site];
    skew_facts_add_group(facts, g_strdup(skew_wait_kind_get_title(site->kind)));
    skew_facts_add(facts, g_strdup(C_("a slice", "Waits")), dup_length, slice.to);
    skew_facts_add(facts,
                   g_strdup(site->is_partial     ? _("Possible cause")
                            : site->is_ambiguous ? _("Likeliest cause")
                                                 : _("For")),
                   dup_cause, slice.to);
    return;
  }
}

static char *
dup_last(const SkewFacts *facts, const SkewScene *scene, SkewEventRef event)
{
  const SkewMember *last =
      skew_find_last_to_enter(scene->causality, facts->subject->item.index, scene->timing);
  return g_strdup(last ? scene->trace->locations.at[last->location].name : "–");
}

static char *
dup_lateness(const SkewFacts *facts, const SkewScene *scene, SkewEventRef event)
{
  const SkewCollective *collective = &scene->causality->collectives.at[facts->subject->item.index];
  const SkewMember *members = &scene->causality->members.at[collective->first_member];
  gint64 first = G_MAXINT64, last = G_MININT64;

  for (guint32 i = 0; i < collective->n_members; i++) {
    first = MIN(first, scene->timing->times[members[i].location][members[i].entry]);
    last = MAX(last, scene->timing->times[members[i].location][members[i].entry]);
  }
  return skew_duration_dup_text(skew_trace_to_ns(scene->trace, last - first));
}

void
skew_facts_add_last_entry(const SkewFacts *facts)
{
  gboolean is_partial = facts->timings->len &&
                        skew_wait_sites_lack_members(facts->timings->at[0].scene->waits.all->sites,
                                                     facts->subject->item.index);

  skew_facts_add_group(facts, g_strdup(""));
  skew_facts_add(facts, g_strdup(is_partial ? _("Last recorded to enter") : _("Last to enter")),
                 dup_last, facts->subject->item.to);
  skew_facts_add(facts, g_strdup(_("After the first by")), dup_lateness, facts->subject->item.to);
}

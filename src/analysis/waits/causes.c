#include "analysis/waits/causes.h"

#include "analysis/listings.h"
#include "analysis/waits/blind-spots.h"
#include "base/index-map.h"
#include "base/parallel.h"
#include "base/references.h"

#include <glib/gi18n.h>

/* Each wait carries a figure for each symptom, so the lesser regions share their kind's. */
#define MAX_NAMED_SYMPTOMS 12

static void
choose_symptoms(SkewCauses *causes)
{
  const SkewCallPaths *paths = causes->sums->sites->paths;
  SkewWaitSumList list = skew_wait_sums_group(causes->sums, SKEW_PER_KIND | SKEW_PER_PATH);

  for (guint32 i = 0; i < list.len; i++) {
    const SkewWaitSum *sum = &list.at[i];
    guint32 region =
        causes->symptoms.len < MAX_NAMED_SYMPTOMS ? paths->all.at[sum->path].region : SKEW_NONE;
    guint32 known = skew_symptoms_find(&causes->symptoms, paths, sum->kind, sum->path);

    if (known == SKEW_NONE || (region != SKEW_NONE && causes->symptoms.at[known].region != region))
      skew_vector_push(&causes->symptoms, (SkewSymptom){sum->kind, region});
  }
  g_free(list.at);
}

typedef struct {
  const SkewScope *scope;
  SkewCauses *causes;
  SkewWaits *waits[SKEW_N_SIDES];
  guint8 **blind_spots;
  SkewProgress *progress;
} Blaming;

static gint64
measure_blind(const Blaming *blaming, guint32 location)
{
  const SkewScope *scope = blaming->scope;
  SkewSide side = blaming->causes->sums->leading;
  const SkewWaits *waits = blaming->waits[side];
  const guint8 *spots = blaming->blind_spots[location];
  gint64 sum = 0, ticks[SKEW_N_SIDES];

  for (guint32 event = 0; event < scope->trace->locations.at[location].kinds.len; event++)
    if (spots[event] && skew_scope_measure_within(scope, (SkewEventRef){location, event},
                                                  (SkewEventRef){location, event + 1}, ticks))
      skew_add_saturating(&sum, ticks[side]);
  for (guint32 i = 0; sum > 0 && i < waits->of_location[location].len; i++) {
    const SkewWaitSite *site = skew_waits_get_site(waits, location, i);
    if (spots[site->start])
      sum -= skew_wait_window_clip(
          skew_scope_find_wait_window(scope, side, waits->sites, location, site),
          waits->of_location[location].at[i].length);
  }
  return MAX(sum, 0);
}

static gboolean
blame_side(guint32 side, gpointer data, GError **error)
{
  const Blaming *blaming = data;
  return skew_blame(blaming->scope, side, blaming->waits[side], blaming->blind_spots,
                    &blaming->causes->symptoms, &blaming->causes->blames[side], blaming->progress,
                    error);
}

SkewCauses *
skew_causes_new(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewCauses) causes = g_atomic_rc_box_new0(SkewCauses);
  Blaming blaming = {scope, causes, .progress = progress};
  gboolean done = (causes->sums = skew_wait_sums_new(scope, progress, error)) != NULL;
  guint64 n_waits = 0;

  for (int side = 0; done && side < skew_scope_count_sides(scope); side++) {
    blaming.waits[side] =
        skew_waits_new(causes->sums->sites, scope->timings[side],
                       side == SKEW_AFTER ? scope->clocks : NULL, progress, error);
    done = blaming.waits[side] != NULL;
    for (guint32 i = 0; done && i < scope->trace->locations.len; i++)
      n_waits += blaming.waits[side]->of_location[i].len;
  }
  if (done) {
    choose_symptoms(causes);
    blaming.blind_spots =
        skew_blind_spots_new(scope->trace, scope->causality, causes->sums->sites->absences);
    for (guint32 i = 0; i < scope->trace->locations.len; i++)
      if (skew_scope_has_location(scope, i))
        skew_add_saturating(&causes->blind, measure_blind(&blaming, i));
    skew_progress_begin(progress, _("Following the waits to their causes"), n_waits);
    done = skew_parallel_for(skew_scope_count_sides(scope), blame_side, &blaming, error);
  }
  for (int side = 0; side < SKEW_N_SIDES; side++)
    skew_waits_unref(blaming.waits[side]);
  skew_blind_spots_free(blaming.blind_spots);
  return done ? g_steal_pointer(&causes) : NULL;
}

static void
clear_causes(gpointer data)
{
  SkewCauses *causes = data;

  for (int side = 0; side < SKEW_N_SIDES; side++)
    g_free(causes->blames[side].at);
  g_free(causes->symptoms.at);
  skew_wait_sums_unref(causes->sums);
}

SKEW_DEFINE_REFERENCES(SkewCauses, skew_causes, clear_causes)

static const SkewColumn columns[] = {
    {"name", SKEW_COLUMN_TEXT, N_("Who Causes It")},
    {"call_path", SKEW_COLUMN_PATH, N_("Call Path")},
    {"kind", SKEW_COLUMN_WAIT_KIND, N_("Kind of Wait")},
    {"direct_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Direct Cost (Before)")},
    {"direct_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Direct Cost (After)")},
    {"indirect_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Indirect Cost (Before)")},
    {"indirect_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Indirect Cost (After)")},
    {"confidence", SKEW_COLUMN_TERM, N_("Confidence")},
    {"process", SKEW_COLUMN_INTEGER, N_("Process")},
};

typedef struct {
  SkewWaitKind kind;
  SkewBlame sides[SKEW_N_SIDES];
  double rank[SKEW_N_SIDES]; /* the leading side first */
} Row;

typedef struct {
  SkewCauses *causes;
  SKEW_VECTOR(Row) list;
} Rows;

SKEW_DEFINE_ORDER(compare_rows, Row, SKEW_BY_FALLING(rank[0]), SKEW_BY_FALLING(rank[1]),
                  SKEW_BY(sides[0].process), SKEW_BY(sides[0].path))

static void
fill_row(const SkewTable *table, guint32 index, SkewCell *cells)
{
  const Rows *rows = table->rows;
  const SkewWaitSums *sums = rows->causes->sums;
  const Row *row = &rows->list.at[index];
  const SkewBlame *leading = &row->sides[sums->leading];
  gint64 direct[SKEW_N_SIDES], indirect[SKEW_N_SIDES];

  for (int side = 0; side < SKEW_N_SIDES; side++) {
    direct[side] = skew_round_ticks(row->sides[side].direct);
    indirect[side] = skew_round_ticks(row->sides[side].indirect);
  }
  *cells++ = SKEW_TEXT_CELL(table->trace->processes.at[leading->process].name);
  *cells++ = SKEW_TEXT_CELL(skew_call_paths_get_text(sums->sites->paths, leading->path));
  *cells++ = SKEW_TEXT_CELL(skew_wait_kind_get_name(row->kind));
  cells = skew_table_put_lengths(table, skew_table_put_lengths(table, cells, direct), indirect);
  *cells++ = skew_confidence_get_cell(skew_blame_get_confidence(leading, sums->has_bounds));
  *cells = skew_table_get_process_cell(table, leading->process);
}

static SkewItem
get_item(const SkewTable *table, guint32 index)
{
  const Rows *rows = table->rows;
  const Row *row = &rows->list.at[index];
  SkewSide leading = rows->causes->sums->leading;
  const SkewBlame *blame = &row->sides[row->rank[0] > 0 ? leading : !leading];

  return skew_wait_sites_get_item(rows->causes->sums->sites, blame->worst_location,
                                  blame->worst_site);
}

static void
free_rows(gpointer data)
{
  Rows *rows = data;
  skew_causes_unref(rows->causes);
  g_free(rows->list.at);
  g_free(rows);
}

SkewTable *
skew_causes_new_table(const SkewCauses *causes, const SkewScope *scope)
{
  SkewTable *table = skew_scope_new_table(scope, columns, G_N_ELEMENTS(columns));
  Rows *rows = table->rows = g_new0(Rows, 1);
  g_auto(SkewIndexMap) index_of_key = {0};

  rows->causes = skew_causes_ref(causes);
  for (int side = 0; side < SKEW_N_SIDES; side++) {
    for (guint32 i = 0; i < causes->blames[side].len; i++) {
      const SkewBlame *blame = &causes->blames[side].at[i];
      SkewBlame key = {.process = blame->process, .path = blame->path};
      SkewWaitKind kind = causes->symptoms.at[blame->symptom].kind;
      guint32 *index =
          skew_index_map_insert(&index_of_key, (guint64)key.process << 32 | key.path, kind);

      if (*index == SKEW_NONE) {
        *index = rows->list.len;
        skew_vector_push(&rows->list, (Row){kind, {key, key}});
      }
      g_assert(rows->list.at);
      skew_blame_merge(&rows->list.at[*index].sides[side], blame);
      rows->list.at[*index].rank[side != (int)causes->sums->leading] +=
          blame->direct + blame->indirect;
    }
  }
  skew_vector_sort(&rows->list, compare_rows);
  table->n_rows = rows->list.len;
  table->fill_row = fill_row;
  table->get_item = get_item;
  table->free_rows = free_rows;
  return table;
}

static SkewTable *
make_causes(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewCauses) causes = skew_causes_new(scope, progress, error);
  return causes ? skew_causes_new_table(causes, scope) : NULL;
}

const SkewListing skew_causes_listing = {"causes",
                                         N_("Causes of Waits"),
                                         N_("the work that is to blame for the waits"),
                                         N_("Nobody Waits"),
                                         make_causes,
                                         TRUE,
                                         .is_of_waits = TRUE,
                                         .obeys = SKEW_LIMITS_OF_EVENTS};

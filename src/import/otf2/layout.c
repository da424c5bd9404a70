#include "import/otf2/layout.h"

#include "base/error.h"
#include "base/hash.h"
#include "import/otf2/mpi-calls.h"

#include <glib/gi18n.h>

/* Chains of parents can be circular in a damaged archive. */
#define MAX_TREE_DEPTH 64
/* Every member looks for its rank, which in larger groups would take quadratic time. */
#define MAX_SEARCHED_GROUP 256

typedef struct {
  guint64 process; /* its group's id; above 32 bits for a location that has none */
  const SkewOtf2Definition *group, *location;
} Placement;

static const char *
get_name(const SkewOtf2Layout *layout, const SkewOtf2Definition *definition)
{
  return definition ? skew_otf2_catalog_get_string(layout->catalog, definition->name) : NULL;
}

/* A process may hang below a socket, and what has a clock is the machine with shared memory. */
static const SkewOtf2Definition *
find_host_node(const SkewOtf2Catalog *catalog, guint32 id)
{
  const SkewOtf2Definition *own = skew_otf2_catalog_find(catalog, SKEW_OTF2_NODE, id), *node = own;

  for (int depth = 0; node && depth < MAX_TREE_DEPTH; depth++) {
    if (skew_otf2_catalog_find(catalog, SKEW_OTF2_SHARED_MEMORY, node->id) ||
        g_strcmp0(skew_otf2_catalog_get_string(catalog, node->other), "node") == 0)
      return node;
    node = skew_otf2_catalog_find(catalog, SKEW_OTF2_NODE, node->parent);
  }
  return own;
}

static guint32
define_host(SkewOtf2Layout *layout, SkewBuilder *builder, const SkewOtf2Definition *group)
{
  const SkewOtf2Definition *node = group ? find_host_node(layout->catalog, group->parent) : NULL;
  if (!node)
    return skew_builder_add_host(builder, NULL);

  SkewOtf2Meaning *meaning = skew_otf2_layout_get_meaning(layout, node);
  if (meaning->index == SKEW_NONE) {
    guint32 n_before = builder->trace->hosts.len;
    meaning->index = skew_builder_add_host(builder, get_name(layout, node));
    /* Two nodes are two hosts, even if a container gave them one name. */
    if (meaning->index < n_before) {
      g_autofree char *numbered =
          g_strdup_printf("%s #%u", builder->trace->hosts.at[meaning->index], (guint32)node->id);
      meaning->index = skew_builder_add_host(builder, numbered);
    }
  }
  return meaning->index;
}

/* A GPU's streams are stamped by the process that created its context. */
static Placement
get_location_item(const SkewOtf2Catalog *catalog, const SkewOtf2Definition *location)
{
  const SkewOtf2Definition *group =
      skew_otf2_catalog_find(catalog, SKEW_OTF2_LOCATION_GROUP, location->parent);

  for (int depth = 0;
       group && group->type == OTF2_LOCATION_GROUP_TYPE_ACCELERATOR && depth < MAX_TREE_DEPTH;
       depth++) {
    const SkewOtf2Definition *creator =
        skew_otf2_catalog_find(catalog, SKEW_OTF2_LOCATION_GROUP, group->other);
    if (!creator)
      break;
    group = creator;
  }
  return (Placement){group ? group->id : (guint64)1 << 32 | location->parent, group, location};
}

SKEW_DEFINE_ORDER(compare_placements, Placement, SKEW_BY(process), SKEW_BY(location->id))

static gboolean
define_locations(SkewOtf2Layout *layout, SkewBuilder *builder, SkewOtf2Source *source,
                 GError **error)
{
  const SkewOtf2Catalog *catalog = layout->catalog;
  SKEW_VECTOR(Placement) placements = {0};

  for (guint32 i = 0; i < catalog->definitions.len; i++)
    if (catalog->definitions.at[i].kind == SKEW_OTF2_LOCATION)
      skew_vector_push(&placements, get_location_item(catalog, &catalog->definitions.at[i]));
  g_autofree Placement *all = placements.at;
  if (!placements.len)
    return skew_fail(error, SKEW_ERROR_DAMAGED,
                     _("“%s” defines no locations, so it has nothing to show."),
                     builder->trace->path);
  if (placements.len > SKEW_MAX_LOCATIONS)
    return skew_fail(error, SKEW_ERROR_TOO_LARGE,
                     _("“%s” has more than %u locations, which is the limit."),
                     builder->trace->path, SKEW_MAX_LOCATIONS);

  skew_vector_sort(&placements, compare_placements);
  source->n_parts = placements.len;
  source->parts = g_new0(SkewOtf2Part, placements.len);
  for (guint32 i = 0; i < placements.len; i++) {
    const SkewOtf2Definition *location = all[i].location;
    if (i == 0 || all[i].process != all[i - 1].process ||
        location->parent == OTF2_UNDEFINED_LOCATION_GROUP)
      skew_builder_add_process(builder, get_name(layout, all[i].group),
                               define_host(layout, builder, all[i].group));
    SkewLocationKind kind = location->type == OTF2_LOCATION_TYPE_METRIC ? SKEW_LOCATION_METRIC
                            : location->type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM
                                ? SKEW_LOCATION_ACCELERATOR
                                : SKEW_LOCATION_THREAD;
    skew_otf2_layout_get_meaning(layout, location)->index =
        skew_builder_add_location(builder, get_name(layout, location), kind);
    source->parts[i] =
        (SkewOtf2Part){location->id, location->parent,
                       all[i].group ? all[i].group->parent : OTF2_UNDEFINED_SYSTEM_TREE_NODE};
  }
  return TRUE;
}

/* Score-P also gives that role to what only one thread enters, to wait for tasks. */
static gboolean
is_barrier(const SkewOtf2Definition *region, const char *name)
{
  return (region->type == OTF2_REGION_ROLE_BARRIER ||
          region->type == OTF2_REGION_ROLE_IMPLICIT_BARRIER) &&
         !(name &&
           (g_str_has_prefix(name, "!$omp taskgroup") || g_str_has_prefix(name, "!$omp taskwait")));
}

static SkewOtf2Awaited
get_awaited(const char *name)
{
  static const char *const device_syncs[] = {"cudaDeviceSynchronize", "cudaThreadSynchronize",
                                             "cuCtxSynchronize", "hipDeviceSynchronize", NULL};

  return !name                                      ? SKEW_OTF2_AWAITS_NOTHING
         : g_str_has_prefix(name, "!$omp taskwait") ? SKEW_OTF2_AWAITS_TASKS
         : g_strv_contains(device_syncs, name)      ? SKEW_OTF2_AWAITS_DEVICE
                                                    : SKEW_OTF2_AWAITS_NOTHING;
}

static SkewRegionGroup
get_group(const SkewOtf2Definition *region, const SkewRegion *known, SkewMpiCall call)
{
  switch (region->paradigm) {
  case OTF2_PARADIGM_CUDA:
  case OTF2_PARADIGM_HIP:
  case OTF2_PARADIGM_OPENCL:
  case OTF2_PARADIGM_OPENACC:
    return SKEW_GROUP_GPU;
  default:
    break;
  }
  if (known->role == SKEW_REGION_THREADING && known->idle)
    return SKEW_GROUP_OPENMP_BARRIER;
  if (known->role != SKEW_REGION_COMMUNICATION)
    return known->group;
  if (call.is_mpi)
    return call.group;
  return region->type == OTF2_REGION_ROLE_BARRIER ||
                 (region->type >= OTF2_REGION_ROLE_COLL_ONE2ALL &&
                  region->type <= OTF2_REGION_ROLE_COLL_OTHER)
             ? SKEW_GROUP_COLLECTIVE
             : SKEW_GROUP_POINT_TO_POINT;
}

static void
define_region(const SkewOtf2Layout *layout, SkewBuilder *builder, const SkewOtf2Definition *region)
{
  SkewOtf2Meaning *meaning = skew_otf2_layout_get_meaning(layout, region);
  const char *name = get_name(layout, region);
  SkewMpiCall call = skew_mpi_call_from_name(name);
  SkewRegionRole role = SKEW_REGION_WORK;

  /* This is how Kaira's idle state comes out of a conversion. */
  if (region->type == OTF2_REGION_ROLE_ARTIFICIAL && g_strcmp0(name, "Idle") == 0)
    role = SKEW_REGION_IDLE;
  else if (region->type == OTF2_REGION_ROLE_FILE_IO ||
           region->type == OTF2_REGION_ROLE_FILE_IO_METADATA)
    role = SKEW_REGION_IO;
  else if (region->paradigm == OTF2_PARADIGM_MPI || region->paradigm == OTF2_PARADIGM_SHMEM ||
           call.is_mpi)
    role = SKEW_REGION_COMMUNICATION;
  else if (region->paradigm == OTF2_PARADIGM_OPENMP || region->paradigm == OTF2_PARADIGM_PTHREAD)
    role = SKEW_REGION_THREADING;

  /* Score-P gives MPI_Ibarrier the role of a barrier, though it does not block. */
  gboolean idle =
      role == SKEW_REGION_IDLE || (call.is_mpi ? call.blocks : is_barrier(region, name));
  meaning->index = skew_builder_add_region(builder, name, role, idle);
  SkewRegion *known = &builder->trace->regions.at[meaning->index];
  known->group = get_group(region, known, call);
  known->awaits_receiver = call.awaits_receiver;
  known->finalizes = call.finalizes;
  meaning->records = call.records;
  meaning->counts_epochs = call.in_epoch > SKEW_MPI_ACCESS;
  meaning->awaits = get_awaited(name);
  layout->epoch_calls[meaning->index] = call.in_epoch;
  meaning->joins_groups = call.joins_groups;
  meaning->is_team_barrier = region->paradigm == OTF2_PARADIGM_OPENMP && is_barrier(region, name);
}

/* `member` may be NULL. */
static guint32
define_counter(const SkewOtf2Layout *layout, SkewBuilder *builder, const char *name,
               const SkewOtf2Definition *member)
{
  guint32 mode = member ? member->type : OTF2_METRIC_ABSOLUTE_POINT;

  return skew_builder_add_counter(
      builder, name, member ? skew_otf2_catalog_get_string(layout->catalog, member->other) : NULL,
      (mode & OTF2_METRIC_VALUE_MASK) != OTF2_METRIC_VALUE_ACCUMULATED ? SKEW_COUNTER_LEVEL
      : mode == OTF2_METRIC_ACCUMULATED_LAST                           ? SKEW_COUNTER_SINCE_LAST
      : mode == OTF2_METRIC_ACCUMULATED_NEXT                           ? SKEW_COUNTER_UNTIL_NEXT
                                                                       : SKEW_COUNTER_SINCE_START);
}

static char *
dup_scope_name(const SkewOtf2Layout *layout, const SkewOtf2Definition *instance)
{
  SkewOtf2Kind kind = instance->type == OTF2_SCOPE_LOCATION         ? SKEW_OTF2_LOCATION
                      : instance->type == OTF2_SCOPE_LOCATION_GROUP ? SKEW_OTF2_LOCATION_GROUP
                                                                    : SKEW_OTF2_NODE;
  const char *name =
      instance->type == OTF2_SCOPE_GROUP
          ? NULL
          : get_name(layout, skew_otf2_catalog_find(layout->catalog, kind, instance->members[1]));

  return name ? g_strdup(name) : g_strdup_printf("#%" G_GUINT64_FORMAT, instance->members[1]);
}

static gboolean
is_metric_instance(const SkewOtf2Definition *definition)
{
  return definition->kind == SKEW_OTF2_METRIC && definition->parent != definition->id;
}

static void
define_instance(SkewOtf2Layout *layout, SkewBuilder *builder, const SkewOtf2Definition *instance,
                GHashTable *scopes)
{
  const SkewOtf2Definition *class =
      skew_otf2_catalog_find(layout->catalog, SKEW_OTF2_METRIC, instance->parent);
  g_autofree char *scope = dup_scope_name(layout, instance);
  char *key =
      g_strdup_printf("%" G_GUINT64_FORMAT " %u %s", instance->members[0], instance->parent, scope);

  /* Two scopes may have one name, as the sockets of different hosts do. */
  if (!g_hash_table_add(scopes, key)) {
    g_autofree char *name = scope;
    scope = g_strdup_printf("%s #%" G_GUINT64_FORMAT, name, instance->members[1]);
  }
  skew_otf2_layout_get_meaning(layout, instance)->index = builder->trace->counters.len;
  for (guint32 i = 0; class && i < class->n_members; i++) {
    const SkewOtf2Definition *member =
        skew_otf2_catalog_find(layout->catalog, SKEW_OTF2_METRIC_MEMBER, class->members[i]);
    const char *own = get_name(layout, member);
    g_autofree char *name = g_strdup_printf("%s (%s)", own ? own : "", scope);
    define_counter(layout, builder, name, member);
  }
}

/* Where one location records a metric for several scopes, each gets counters of its own. */
static void
define_instances(SkewOtf2Layout *layout, SkewBuilder *builder)
{
  const SkewOtf2Definition *first = layout->catalog->definitions.at,
                           *end = first + layout->catalog->definitions.len;
  g_autoptr(GHashTable) scopes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_auto(SkewIndexMap) shared = {0};

  for (const SkewOtf2Definition *instance = first; instance < end; instance++) {
    if (is_metric_instance(instance)) {
      guint32 *is_shared = skew_index_map_insert(&shared, instance->members[0], instance->parent);
      *is_shared = *is_shared != SKEW_NONE;
    }
  }
  for (const SkewOtf2Definition *instance = first; instance < end; instance++)
    if (is_metric_instance(instance) &&
        skew_index_map_get(&shared, instance->members[0], instance->parent))
      define_instance(layout, builder, instance, scopes);
}

static guint32
find_process(const SkewOtf2Layout *layout, const SkewTrace *trace, guint64 location_id)
{
  const SkewOtf2Definition *location =
      skew_otf2_catalog_find(layout->catalog, SKEW_OTF2_LOCATION, location_id);
  return location
             ? trace->locations.at[skew_otf2_layout_get_meaning(layout, location)->index].process
             : SKEW_NONE;
}

static guint32 *
new_group_processes(const SkewOtf2Layout *layout, const SkewTrace *trace,
                    const SkewOtf2Definition *group)
{
  const SkewOtf2Definition *world = layout->worlds[group->paradigm];
  guint32 *processes = g_new(guint32, group->n_members);

  for (guint32 rank = 0; rank < group->n_members; rank++) {
    guint64 member = group->members[rank];
    if (group->kind != SKEW_OTF2_RANK_GROUP)
      processes[rank] = find_process(layout, trace, member);
    else if (world)
      processes[rank] = member < world->n_members
                            ? find_process(layout, trace, world->members[member])
                            : SKEW_NONE;
    else
      processes[rank] = member < trace->processes.len ? member : SKEW_NONE;
  }
  return processes;
}

/* Most large groups list the processes in order, and need no entries. */
static void
index_ranks(SkewOtf2Layout *layout, guint32 group)
{
  guint32 n = layout->catalog->definitions.at[group].n_members;
  const guint32 *processes = layout->meanings[group].processes;

  for (guint32 rank = 0; n > MAX_SEARCHED_GROUP && rank < n; rank++) {
    guint32 process = processes[rank];
    if (process > rank || processes[process] != process) {
      guint32 *first = skew_index_map_insert(&layout->ranks, group, process);
      *first = MIN(*first, rank);
    }
  }
}

/* Sets the depths along a chain of calling contexts. One that is circular or too deep is cut, by
 * giving a context with a parent the depth 1. */
static void
define_context(SkewOtf2Layout *layout, const SkewOtf2Definition *context)
{
  SKEW_VECTOR(SkewOtf2Meaning *) chain = {0};
  guint32 depth = 0;

  for (; context;
       context = skew_otf2_catalog_find(layout->catalog, SKEW_OTF2_CONTEXT, context->parent)) {
    SkewOtf2Meaning *meaning = skew_otf2_layout_get_meaning(layout, context);
    if (meaning->index != SKEW_NONE) {
      depth = meaning->depth;
      break;
    }
    const SkewOtf2Definition *region =
        skew_otf2_catalog_find(layout->catalog, SKEW_OTF2_REGION, context->other);
    meaning->index =
        region ? skew_otf2_layout_get_meaning(layout, region)->index : layout->undefined_region;
    skew_vector_push(&chain, meaning);
  }
  while (chain.len)
    chain.at[--chain.len]->depth = ++depth;
  g_free(chain.at);
}

static const SkewOtf2Definition *
find_group(const SkewOtf2Catalog *catalog, guint32 id)
{
  const SkewOtf2Definition *group = NULL;
  for (SkewOtf2Kind kind = SKEW_OTF2_RANK_GROUP; !group && kind <= SKEW_OTF2_PLAIN_GROUP; kind++)
    group = skew_otf2_catalog_find(catalog, kind, id);
  return group;
}

/* EZTrace defines an inter-communicator as a plain one of its local group, and so with the members
 * of an earlier one. */
static void
find_hidden_inters(SkewOtf2Layout *layout, const SkewTrace *trace)
{
  g_auto(SkewIndexMap) known = {0};

  for (guint32 i = 0; i < trace->communicators.len; i++)
    if (trace->communicators.at[i].inter)
      return;
  for (guint32 i = 0; i < layout->catalog->definitions.len; i++) {
    const SkewOtf2Definition *comm = &layout->catalog->definitions.at[i],
                             *group = comm->kind == SKEW_OTF2_COMM
                                          ? find_group(layout->catalog, comm->parent)
                                          : NULL;
    guint64 hash = 0;
    if (!group || !group->n_members || group->n_members >= trace->processes.len)
      continue;
    for (guint32 rank = 0; rank < group->n_members; rank++)
      hash = skew_hash_append(hash, group->members[rank]);
    guint32 *first = skew_index_map_insert(&known, hash, group->n_members);
    layout->meanings[i].joins_groups = *first != SKEW_NONE;
    *first = MIN(*first, i);
  }
}

gboolean
skew_otf2_layout_init(SkewOtf2Layout *layout, const SkewOtf2Catalog *catalog, SkewBuilder *builder,
                      SkewOtf2Source *source, GError **error)
{
  guint32 n = catalog->definitions.len;

  layout->catalog = catalog;
  layout->meanings = g_new(SkewOtf2Meaning, n);
  layout->epoch_calls = g_new0(guint8, (gsize)n + 1);
  for (guint32 i = 0; i < n; i++)
    layout->meanings[i] = (SkewOtf2Meaning){.index = SKEW_NONE};
  if (!define_locations(layout, builder, source, error))
    return FALSE;

  for (guint32 i = 0; i < n; i++) {
    const SkewOtf2Definition *definition = &catalog->definitions.at[i];
    guint32 *index = &layout->meanings[i].index;
    if (definition->kind == SKEW_OTF2_REGION)
      define_region(layout, builder, definition);
    else if (definition->kind == SKEW_OTF2_COMM)
      *index = skew_builder_add_communicator(builder, get_name(layout, definition),
                                             definition->other != OTF2_UNDEFINED_GROUP);
    else if (definition->kind == SKEW_OTF2_METRIC_MEMBER)
      *index = define_counter(layout, builder, get_name(layout, definition), definition);
    else if (definition->kind == SKEW_OTF2_WORLD_GROUP && !layout->worlds[definition->paradigm])
      layout->worlds[definition->paradigm] = definition;
  }
  layout->undefined_region =
      skew_builder_add_region(builder, "(undefined)", SKEW_REGION_WORK, FALSE);

  for (guint32 i = 0; i < n; i++) {
    const SkewOtf2Definition *definition = &catalog->definitions.at[i];
    if (definition->kind >= SKEW_OTF2_RANK_GROUP) {
      layout->meanings[i].processes = new_group_processes(layout, builder->trace, definition);
      index_ranks(layout, i);
    } else if (definition->kind == SKEW_OTF2_CONTEXT) {
      define_context(layout, definition);
    }
  }
  define_instances(layout, builder);
  find_hidden_inters(layout, builder->trace);
  skew_otf2_io_init(&layout->io, catalog, builder);
  return TRUE;
}

void
skew_otf2_layout_clear(SkewOtf2Layout *layout)
{
  skew_otf2_io_clear(&layout->io);
  for (guint32 i = 0; layout->meanings && i < layout->catalog->definitions.len; i++)
    g_free(layout->meanings[i].processes);
  g_clear_pointer(&layout->meanings, g_free);
  g_clear_pointer(&layout->epoch_calls, g_free);
  skew_index_map_clear(&layout->ranks);
}

const guint32 *
skew_otf2_layout_get_group(const SkewOtf2Layout *layout, OTF2_GroupRef id, guint32 *n_members)
{
  const SkewOtf2Definition *group = find_group(layout->catalog, id);

  *n_members = group ? group->n_members : 0;
  return group ? skew_otf2_layout_get_meaning(layout, group)->processes : NULL;
}

static guint32
find_rank(const SkewOtf2Layout *layout, const SkewOtf2Definition *group, guint32 process)
{
  if (!group)
    return SKEW_NONE;

  const guint32 *processes = skew_otf2_layout_get_meaning(layout, group)->processes;
  if (group->n_members > MAX_SEARCHED_GROUP) {
    guint32 rank =
        skew_index_map_get(&layout->ranks, group - layout->catalog->definitions.at, process);
    return rank == SKEW_NONE && process < group->n_members && processes[process] == process
               ? process
               : rank;
  }
  for (guint32 rank = 0; rank < group->n_members; rank++)
    if (processes[rank] == process)
      return rank;
  return SKEW_NONE;
}

SkewOtf2Comm
skew_otf2_layout_view_comm(const SkewOtf2Layout *layout, OTF2_CommRef id, guint32 process)
{
  const SkewOtf2Definition *comm = skew_otf2_catalog_find(layout->catalog, SKEW_OTF2_COMM, id);
  if (!comm)
    return (SkewOtf2Comm){.communicator = SKEW_NONE, .rank = SKEW_NONE};

  const SkewOtf2Definition *peers = find_group(layout->catalog, comm->parent);
  SkewOtf2Comm view = {.communicator = skew_otf2_layout_get_meaning(layout, comm)->index,
                       .rank = find_rank(layout, peers, process),
                       .may_be_inter = skew_otf2_layout_get_meaning(layout, comm)->joins_groups};

  if (comm->other != OTF2_UNDEFINED_GROUP) {
    const SkewOtf2Definition *second = find_group(layout->catalog, comm->other);
    guint32 second_rank = find_rank(layout, second, process);
    view.second_side = second_rank != SKEW_NONE;
    if (view.second_side)
      view.rank = second_rank;
    else
      peers = second;
  } else {
    view.self = peers && peers->kind == SKEW_OTF2_SELF_GROUP;
  }

  if (peers && (peers->flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) && layout->worlds[peers->paradigm]) {
    peers = layout->worlds[peers->paradigm];
    /* Such a group may leave its list of members empty. */
    if (view.rank == SKEW_NONE)
      view.rank = find_rank(layout, peers, process);
  }
  if (peers) {
    view.n_peers = peers->n_members;
    view.peers = skew_otf2_layout_get_meaning(layout, peers)->processes;
  }
  return view;
}

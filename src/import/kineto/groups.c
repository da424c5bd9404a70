/* Sorts the ranks' collectives into their process groups, and matches those of each group. Only
 * newer files of NCCL name a collective's group. Otherwise a group has a stream or two workers of
 * its own on each rank, and the times have to show which of those belong together. */
#include "base/order.h"
#include "import/kineto/matching.h"

#include <glib/gi18n.h>
#include <string.h>

/* A member is aligned with so many earlier ones at most, for what the first does not cover. */
#define MAX_PARTNERS 8
/* Ranks that each use one stream are in one group if so many collectives fit, however they end. */
#define MANY_PAIRS 16
#define WORKERS_PER_GROUP 2
/* Of a rank, whose group is not known. */
#define MAX_STRANDS 64

/* One rank's collectives in one group. */
typedef struct Strand {
  SkewKinetoSeries series;
  guint32 process;
  const char *name;              /* of its group, or NULL */
  const SkewProcessGroup *group; /* or NULL */
  gboolean is_of_gpu, is_taken;
  struct Strand *leader; /* towards the one that stands for all that it is matched with; or NULL */
  guint32 n_followers;
} Strand;

typedef SKEW_VECTOR(Strand) Strands;
typedef SKEW_VECTOR(Strand *) Members;

typedef struct {
  SkewKinetoRun *run;
  Strands *strands; /* [process] */
  guint32 n_instances;
  guint32 *counts_like; /* [process], a lower one whose steps have the same numbers, or itself */
} Matcher;

static const SkewProcessGroup *
find_group(const SkewKinetoProfile *profile, const char *name)
{
  SKEW_FOR_EACH (group, &profile->distribution.groups)
    if (g_str_equal(group->name, name))
      return group;
  return NULL;
}

static Strand *
find_strand(Strands *strands, const char *name, gboolean is_of_gpu)
{
  SKEW_FOR_EACH (strand, strands)
    if (!g_strcmp0(strand->name, name) && strand->is_of_gpu == is_of_gpu)
      return strand;
  return NULL;
}

/* Gloo makes the workers of a group with the group, so their ids ascend as the groups do. Returns
 * for each track the index of its strand. */
static guint32 *
add_workers(const SkewKinetoProfile *profile, guint32 process, Strands *strands)
{
  guint32 *strand_of = g_new0(guint32, profile->tracks.len + 1), n_workers = 0, n_groups = 0;
  g_autofree const SkewProcessGroup **groups =
      g_new0(const SkewProcessGroup *, profile->distribution.groups.len + 1);

  SKEW_FOR_EACH (communication, &profile->communications)
    if (communication->action == SKEW_KINETO_COLLECTIVE &&
        !profile->tracks.at[communication->track].is_of_gpu)
      n_workers += !strand_of[communication->track]++;
  SKEW_FOR_EACH (group, &profile->distribution.groups)
    if (group->has_gloo)
      groups[n_groups++] = group;
  for (guint32 i = 0, n = 0; i < profile->tracks.len; i++) {
    if (!strand_of[i]) {
      strand_of[i] = SKEW_NONE;
      continue;
    }
    if (!n || (n_groups != 1 && n % WORKERS_PER_GROUP == 0)) {
      const SkewProcessGroup *group = n_groups == 1 || n_workers == WORKERS_PER_GROUP * n_groups
                                          ? groups[n / WORKERS_PER_GROUP]
                                          : NULL;
      skew_vector_push(strands, (Strand){.process = process, group ? group->name : NULL, group});
    }
    strand_of[i] = strands->len - 1;
    n++;
  }
  return strand_of;
}

/* Without its root, a rooted collective orders nothing. */
static guint8
find_role(const SkewKinetoCommunication *collective, guint32 position)
{
  gboolean is_root = collective->peer == position;

  switch (collective->operation) {
  case SKEW_OPERATION_BROADCAST:
  case SKEW_OPERATION_SCATTER:
    return position == SKEW_NONE || collective->peer == SKEW_NONE ? 0
           : is_root                                              ? SKEW_ROLE_GIVES
                                                                  : SKEW_ROLE_WAITS;
  case SKEW_OPERATION_REDUCE:
  case SKEW_OPERATION_GATHER:
    return position == SKEW_NONE || collective->peer == SKEW_NONE
               ? 0
               : SKEW_ROLE_GIVES | (is_root ? SKEW_ROLE_WAITS : 0);
  case SKEW_OPERATION_ALLTOALL:
    return collective->may_skip_pairs ? 0 : SKEW_ROLE_GIVES | SKEW_ROLE_WAITS;
  default:
    return SKEW_ROLE_GIVES | SKEW_ROLE_WAITS;
  }
}

static void
set_roles(const Matcher *matcher, const Strand *strand)
{
  guint32 position =
      strand->group ? skew_process_group_find(
                          strand->group, matcher->run->profiles[strand->process].distribution.rank)
                    : SKEW_NONE;
  SKEW_FOR_EACH (collective, &strand->series)
    (*collective)->role = find_role(*collective, position);
}

/* A stream runs its kernels in order, whether or not their launches were recorded. */
static int
compare_starts(const void *a, const void *b)
{
  return SKEW_COMPARE((*(SkewKinetoCommunication *const *)a)->start,
                      (*(SkewKinetoCommunication *const *)b)->start);
}

static void
make_strands(const Matcher *matcher, guint32 process)
{
  const SkewKinetoProfile *profile = &matcher->run->profiles[process];
  Strands *strands = &matcher->strands[process];
  g_autofree guint32 *strand_of = add_workers(profile, process, strands);
  g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);

  SKEW_FOR_EACH (collective, &profile->communications) {
    if (collective->action != SKEW_KINETO_COLLECTIVE)
      continue;
    guint32 index = collective->group
                        ? GPOINTER_TO_UINT(g_hash_table_lookup(named, collective->group)) - 1
                        : strand_of[collective->track];
    if (index == SKEW_NONE) {
      index = strands->len;
      skew_vector_push(strands,
                       (Strand){.process = process,
                                collective->group,
                                collective->group ? find_group(profile, collective->group) : NULL,
                                TRUE});
    }
    if (collective->group)
      g_hash_table_insert(named, collective->group, GUINT_TO_POINTER(index + 1));
    else
      strand_of[collective->track] = index;
    g_assert(strands->at);
    skew_vector_push(&strands->at[index].series, collective);
  }
  SKEW_FOR_EACH (strand, strands) {
    if (strand->is_of_gpu && !strand->name)
      skew_vector_sort(&strand->series, compare_starts);
    strand->is_taken = !strand->series.len;
    set_roles(matcher, strand);
  }
}

static guint32
find_counting(const Matcher *matcher, guint32 process)
{
  while (matcher->counts_like[process] != process)
    process = matcher->counts_like[process];
  return process;
}

static SkewKinetoAlignment
align(const Matcher *matcher, const Strand *a, const Strand *b)
{
  return skew_kineto_align(&a->series, &b->series,
                           skew_kineto_share_host(&matcher->run->profiles[a->process],
                                                  &matcher->run->profiles[b->process]),
                           find_counting(matcher, a->process) ==
                               find_counting(matcher, b->process));
}

static int
compare_members(const void *left, const void *right)
{
  const Strand *a = *(Strand *const *)left, *b = *(Strand *const *)right;
  return a->series.len != b->series.len ? SKEW_COMPARE(b->series.len, a->series.len)
                                        : SKEW_COMPARE(a->process, b->process);
}

static Strand *
find_leader(Strand *strand)
{
  while (strand->leader)
    strand = strand->leader;
  return strand;
}

/* Returns how many of the member's collectives it has given an instance. */
static guint32
join_instances(Matcher *matcher, Strand *earlier, Strand *member, SkewIndexMap *joined)
{
  SkewKinetoAlignment alignment = align(matcher, earlier, member);
  guint32 n = 0;

  matcher->run->has_other_steps |= alignment.overrides_steps;
  /* A small group may be too short to show what this one has. */
  if (alignment.pairs.len >= SKEW_KINETO_MIN_OVERLAP && !alignment.overrides_steps &&
      alignment.pairs.at->ends[0]->step != SKEW_NO_LABEL) {
    guint32 a = find_counting(matcher, earlier->process),
            b = find_counting(matcher, member->process);
    matcher->counts_like[MAX(a, b)] = MIN(a, b);
  }
  SKEW_FOR_EACH (pair, &alignment.pairs) {
    SkewKinetoCommunication *known = pair->ends[0], *own = pair->ends[1];
    if (own->instance != SKEW_NONE)
      continue;
    if (known->instance == SKEW_NONE)
      known->instance = matcher->n_instances++;
    if (++*skew_index_map_insert(joined, known->instance, 0))
      continue;
    own->instance = known->instance;
    own->communicator = known->communicator = matcher->run->communicators.len - 1;
    n++;
  }
  g_free(alignment.pairs.at);

  Strand *leader = find_leader(earlier), *follower = find_leader(member);
  if (n && leader != follower) {
    follower->leader = leader;
    leader->n_followers += follower->n_followers + 1;
  }
  return n;
}

/* How long after a neighbour the members end one instance. */
typedef struct {
  guint32 neighbour;
  gint64 least, most;
  gboolean is_known, is_apart;
} Ending;

/* The file may not say that all pairs of an all-to-all exchange something. But if all members end
 * it together, whenever they began, it has held them like a barrier. */
static void
confirm_all_to_alls(const Members *members, guint32 first_instance, guint32 n_instances)
{
  g_autofree Ending *endings = g_new0(Ending, n_instances + 1);

  for (int is_last_pass = FALSE; is_last_pass <= TRUE; is_last_pass++) {
    SKEW_FOR_EACH (member, members) {
      const SkewKinetoSeries *series = &(*member)->series;

      for (guint32 i = 0; i < series->len && series->len > 1; i++) {
        SkewKinetoCommunication *own = series->at[i], *neighbour = series->at[i ? i - 1 : 1];
        if (own->operation != SKEW_OPERATION_ALLTOALL || own->instance == SKEW_NONE)
          continue;

        Ending *ending = &endings[own->instance - first_instance];
        gint64 gap = own->end - neighbour->end;
        if (!ending->is_known)
          *ending = (Ending){neighbour->instance, gap, gap, TRUE};
        ending->is_apart |=
            ending->neighbour != neighbour->instance || neighbour->instance == SKEW_NONE;
        ending->least = MIN(ending->least, gap);
        ending->most = MAX(ending->most, gap);
        if (is_last_pass && !ending->is_apart &&
            skew_kineto_are_like_gaps((double)ending->least, (double)ending->most))
          own->role = SKEW_ROLE_GIVES | SKEW_ROLE_WAITS;
      }
    }
  }
}

static gboolean
is_in_group(const Matcher *matcher, const SkewProcessGroup *group, guint32 process)
{
  return skew_process_group_find(group, matcher->run->profiles[process].distribution.rank) !=
         SKEW_NONE;
}

/* The smallest that the first member's file lists and that holds them all, or NULL. */
static const SkewProcessGroup *
find_smallest_group(const Matcher *matcher, const Members *members)
{
  const SkewProcessGroup *smallest = NULL;

  SKEW_FOR_EACH (group, &matcher->run->profiles[members->at[0]->process].distribution.groups) {
    gboolean holds_all = !smallest || group->ranks.len < smallest->ranks.len;
    for (guint32 i = 0; i < members->len && holds_all; i++)
      holds_all = is_in_group(matcher, group, members->at[i]->process);
    smallest = holds_all ? group : smallest;
  }
  return smallest;
}

/* The ranks of a group that have slices, and those that have any collective. */
typedef struct {
  guint32 n_profiled, n_active;
} Attendance;

/* Ranks that list no groups and have just one strand are taken to use the world. */
static Attendance
count_ranks(const Matcher *matcher, const Members *members)
{
  const Strand *first = members->at[0];
  const SkewProcessGroup *group =
      first->group ? first->group : find_smallest_group(matcher, members);
  gboolean is_world = !first->name && matcher->strands[first->process].len == 1 &&
                      !matcher->run->profiles[first->process].distribution.groups.len;
  guint32 n_profiled = 0, n_active = 0;

  for (guint32 i = 0; i < matcher->run->n_profiles; i++) {
    gboolean belongs = is_world || (group && is_in_group(matcher, group, i));
    n_profiled += belongs && matcher->run->profiles[i].tracks.len;
    n_active += belongs && matcher->strands[i].len;
  }
  return (Attendance){MAX(n_profiled, members->len), MAX(n_active, members->len)};
}

/* Ranks that are matched only among themselves, as those of each host may be, would pass for a
 * whole group, and the last of them for its straggler. */
static void
unmatch_minorities(const Members *members, guint32 n_active)
{
  SKEW_FOR_EACH (member, members)
    if (2 * (find_leader(*member)->n_followers + 1) <= n_active)
      SKEW_FOR_EACH (collective, &(*member)->series)
        (*collective)->instance = (*collective)->communicator = SKEW_NONE;
}

/* The members' windows may differ, so the one that has most need not cover all. */
static void
match_group(Matcher *matcher, Members *members)
{
  const Strand *first = members->at[0];
  guint32 first_instance = matcher->n_instances;

  SKEW_FOR_EACH (member, members)
    (*member)->is_taken = TRUE;
  if (members->len < 2)
    return;
  Attendance attendance = count_ranks(matcher, members);
  char *name = first->group ? g_strdup(first->group->title)
               : first->name
                   ? g_strconcat("Group ", first->name, NULL)
                   : g_strdup_printf("Unnamed group %u", matcher->run->communicators.len + 1);
  skew_vector_push(&matcher->run->communicators,
                   (SkewCommunicator){name, .n_members = attendance.n_profiled});
  skew_vector_sort(members, compare_members);
  for (guint32 i = 1; i < members->len; i++) {
    g_auto(SkewIndexMap) joined = {0};
    /* The longest, and then those just before it. */
    for (guint32 j = 0, n = 0; j < MIN(i, MAX_PARTNERS) && n < members->at[i]->series.len; j++)
      n += join_instances(matcher, members->at[j ? i - j : 0], members->at[i], &joined);
  }
  unmatch_minorities(members, attendance.n_active);
  if (attendance.n_profiled > attendance.n_active)
    skew_notices_add(&matcher->run->profiles[first->process].notices,
                     SKEW_NOTICE_INCOMPLETE_COLLECTIVE, matcher->n_instances - first_instance,
                     _("only %u of the %u ranks in “%s” recorded any"), attendance.n_active,
                     attendance.n_profiled, name);
  confirm_all_to_alls(members, first_instance, matcher->n_instances - first_instance);
}

static void
list_namesakes(const Matcher *matcher, Strand *first, Members *members)
{
  for (guint32 i = first->process + 1; i < matcher->run->n_profiles; i++) {
    Strand *strand = find_strand(&matcher->strands[i], first->name, first->is_of_gpu);
    gboolean is_listed =
        !first->group || !first->group->ranks.len || is_in_group(matcher, first->group, i);
    if (strand && !strand->is_taken && is_listed)
      skew_vector_push(members, strand);
  }
}

/* The strand of another rank that fits best, or NULL. */
static Strand *
find_partner(const Matcher *matcher, const Strand *first, guint32 process)
{
  const Strands *strands = &matcher->strands[process];
  gboolean are_alone = strands->len == 1 && matcher->strands[first->process].len == 1;
  Strand *best = NULL;
  guint32 most = 0;
  double least_scatter = 0;

  for (Strand *strand = strands->at;
       strands->len && strand < strands->at + MIN(strands->len, MAX_STRANDS); strand++) {
    if (strand->is_taken || strand->is_of_gpu != first->is_of_gpu || (strand->name && first->name))
      continue;
    SkewKinetoPairs pairs = align(matcher, first, strand).pairs;
    gboolean is_sure =
        !first->is_of_gpu ? !skew_kineto_count_jumps(&pairs)
        : are_alone       ? skew_kineto_end_together(&pairs) || pairs.len >= MANY_PAIRS
                    : skew_kineto_end_together(&pairs) && pairs.len >= SKEW_KINETO_MIN_OVERLAP;
    double scatter = first->is_of_gpu ? skew_kineto_measure_scatter(&pairs).ns : 0;
    if (is_sure && (pairs.len > most || (pairs.len == most && scatter < least_scatter))) {
      most = pairs.len;
      least_scatter = scatter;
      best = strand;
    }
    g_free(pairs.at);
  }
  return best;
}

static gboolean
has_all(const Matcher *matcher, const SkewProcessGroup *group, Strand *const *partners)
{
  SKEW_FOR_EACH (rank, &group->ranks) {
    guint32 process = skew_index_map_get(&matcher->run->of_rank, *rank, 0);
    if (process != SKEW_NONE && !partners[process])
      return FALSE;
  }
  return group->has_gloo && group->ranks.len > 1;
}

/* Workers do not end together, and those of different groups may fit by chance. So they count as
 * the smallest group that they could be, whose orders hold in any larger one too. A rank that lists
 * no groups and has just one pair of workers is taken to use the world. */
static void
keep_smallest_group(const Matcher *matcher, const Strand *first, Members *members,
                    Strand *const *partners)
{
  const SkewDistribution *distribution = &matcher->run->profiles[first->process].distribution;
  const SkewProcessGroup *smallest = first->group;
  guint32 n = 1;

  for (guint32 i = 0; i < distribution->groups.len && !first->group; i++) {
    const SkewProcessGroup *group = &distribution->groups.at[i];
    if (has_all(matcher, group, partners) && (!smallest || group->ranks.len < smallest->ranks.len))
      smallest = group;
  }
  gboolean is_world = !distribution->groups.len && matcher->strands[first->process].len == 1 &&
                      members->len == matcher->run->n_profiles;
  for (guint32 i = 1; i < members->len; i++)
    if (is_world || (smallest && is_in_group(matcher, smallest, members->at[i]->process)))
      members->at[n++] = members->at[i];
  members->len = n;
}

static void
match_strand(Matcher *matcher, Strand *first)
{
  g_autofree Strand **partners = g_new0(Strand *, matcher->run->n_profiles);
  Members members = {0};

  skew_vector_push(&members, first);
  if (first->name)
    list_namesakes(matcher, first, &members);
  SKEW_FOR_EACH (member, &members)
    partners[(*member)->process] = *member;
  /* The workers of some ranks may tell their groups where those of others do not. */
  for (guint32 i = 0; i < matcher->run->n_profiles && (!first->name || !first->is_of_gpu); i++)
    if (!partners[i] && (partners[i] = find_partner(matcher, first, i)))
      skew_vector_push(&members, partners[i]);
  if (!first->is_of_gpu && (!first->group || first->group->ranks.len))
    keep_smallest_group(matcher, first, &members, partners);
  match_group(matcher, &members);
  g_free(members.at);
}

gboolean
skew_kineto_match_collectives(SkewKinetoRun *run, SkewProgress *progress, GError **error)
{
  g_autofree Strands *strands = g_new0(Strands, run->n_profiles);
  g_autofree guint32 *counts_like = g_new(guint32, run->n_profiles);
  Matcher matcher = {run, strands, .counts_like = counts_like};
  gboolean running = TRUE;

  skew_progress_begin(progress, _("Matching collectives"), (guint64)2 * run->n_profiles);
  for (guint32 i = 0; i < run->n_profiles; i++) {
    counts_like[i] = i;
    make_strands(&matcher, i);
  }
  for (int is_named = TRUE; is_named >= FALSE; is_named--) {
    for (guint32 i = 0; i < run->n_profiles && running; i++) {
      for (guint32 j = 0; j < strands[i].len; j++)
        if (!strands[i].at[j].is_taken &&
            (is_named ? strands[i].at[j].name != NULL : j < MAX_STRANDS))
          match_strand(&matcher, &strands[i].at[j]);
      running = skew_progress_advance(progress, 1, error);
    }
  }
  for (guint32 i = 0; i < run->n_profiles; i++) {
    SKEW_FOR_EACH (strand, &strands[i])
      g_free(strand->series.at);
    g_free(strands[i].at);
  }
  return running;
}

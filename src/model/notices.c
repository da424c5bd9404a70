#include "model/notices.h"

#include "base/text.h"

#include <glib/gi18n.h>

enum {
  NORMAL,
  WARNING
};

static const struct {
  const char *name;
  gboolean warning;
  const char *title, *explanation;
} kinds[SKEW_N_NOTICE_KINDS] = {
    [SKEW_NOTICE_PART] = {"part", WARNING, N_("Only a part was read"),
                          N_("Figures and corrections are those of the part, and times count from "
                             "its start. Messages to and from the rest are left out.")},
    [SKEW_NOTICE_MISSING_FILE] =
        {"missing-file", WARNING, N_("Missing files"),
         N_("Their locations are shown empty, and messages to and from them stay unmatched.")},
    [SKEW_NOTICE_MISSING_RANK] = {"missing-rank", WARNING, N_("Ranks without a file"),
                                  N_("The others are checked among themselves. They may have "
                                     "waited for a rank that is not shown.")},
    [SKEW_NOTICE_CROSSED_SLICE] =
        {"crossed-slice", NORMAL, N_("Slices that overlap without nesting"),
         N_("Each is shown from the end of the earlier one, or up to it, whichever keeps more. "
            "Checks and the corrected files use its true times.")},
    [SKEW_NOTICE_UNMATCHED_OPERATION] =
        {"unmatched-operation", WARNING, N_("Communication that could not be matched"),
         N_("Its partners were not profiled at that time, or the files do not tell them for "
            "certain. It is neither checked nor used for correcting.")},
    [SKEW_NOTICE_TRUNCATED_FILE] = {"truncated-file", WARNING, N_("Files that end early"),
                                    N_("Each was read up to its last whole record. The run may "
                                       "have crashed, or the copy is incomplete.")},
    [SKEW_NOTICE_DAMAGED_SOURCE] = {"damaged-source", WARNING, N_("Written from a damaged trace"),
                                    N_("The export holds only what could be read of that trace, "
                                       "and carries a mark that says so.")},
    [SKEW_NOTICE_DAMAGED_DEFINITIONS] = {"damaged-definitions", WARNING,
                                         N_("Missing or damaged definitions"),
                                         N_("Without them names, communicators and recorded clock "
                                            "offsets may be absent or wrong.")},
    [SKEW_NOTICE_DUPLICATE_DEFINITION] = {"duplicate-definition", NORMAL,
                                          N_("Repeated definitions"),
                                          N_("The first definition of each id and type is used.")},
    [SKEW_NOTICE_UNDEFINED_REFERENCE] =
        {"undefined-reference", NORMAL, N_("References to nothing"),
         N_("Records name something that the trace does not define. It is shown as undefined, and "
            "orders nothing.")},
    [SKEW_NOTICE_WRONG_HEADER] = {"wrong-header", NORMAL, N_("Wrong counts in headers"),
                                  N_("The records themselves were counted instead.")},
    [SKEW_NOTICE_ASSUMED_ENCODING] =
        {"assumed-encoding", NORMAL, N_("Text that is not UTF-8"),
         N_("It was read as Windows-1252, so accented letters in names may be wrong.")},
    [SKEW_NOTICE_NO_TICK_RATE] = {"no-tick-rate", WARNING, N_("Unknown tick rate"),
                                  N_("A tick is taken to be a nanosecond. If it is not, every "
                                     "duration is off by the same factor.")},
    [SKEW_NOTICE_ABSURD_TIME] = {"absurd-time", WARNING, N_("Absurd timestamps"),
                                 N_("Each lay far from all the events around it. It was given its "
                                    "neighbour’s time, here and in exports.")},
    [SKEW_NOTICE_OFFSETS_APPLIED] =
        {"offsets-applied", NORMAL, N_("Recorded clock offsets were applied"),
         N_("The recorder measured them. All times include them, even those before a correction.")},
    [SKEW_NOTICE_OFFSETS_IGNORED] =
        {"offsets-ignored", NORMAL, N_("Recorded clock offsets were ignored"),
         N_("The recorder measured them, but the times are as each host stamped them.")},
    [SKEW_NOTICE_CERTAIN_SKEW] = {"certain-skew", WARNING, N_("Clocks that are far off"),
                                  N_("The trace violates nothing, but no network is that slow, and "
                                     "processes that start together are never that far apart.")},
    [SKEW_NOTICE_CROSSED_LEAVE] = {"crossed-leave", NORMAL, N_("Regions that do not nest"),
                                   N_("A region was left while others inside it were open. Those "
                                      "are drawn as ending with it.")},
    [SKEW_NOTICE_STRAY_LEAVE] = {"stray-leave", NORMAL, N_("Leaves without an Enter"),
                                 N_("No slice is drawn for them.")},
    [SKEW_NOTICE_MISNAMED_LEAVE] = {"misnamed-leave", NORMAL,
                                    N_("Leaves of regions that are not open"),
                                    N_("Each ends the innermost region instead.")},
    [SKEW_NOTICE_MISSING_LEAVE] = {"missing-leave", NORMAL, N_("Regions that are never left"),
                                   N_("They are drawn up to their location’s last event.")},
    [SKEW_NOTICE_NOT_SHOWN] = {"not-shown", NORMAL, N_("Records that are not drawn"),
                               N_("They are corrected with the rest, and kept when the trace is "
                                  "written in its own format.")},
    [SKEW_NOTICE_UNKNOWN_RECORD] = {"unknown-record", WARNING, N_("Records of an unknown kind"),
                                    N_("They are damaged or come from a newer OTF2 than Skewscope "
                                       "was built with, and cannot be written back.")},
    [SKEW_NOTICE_UNMAPPED_RECORD] = {"unmapped-record", NORMAL, N_("Records without a rule"),
                                     N_("The SDDF mapping does not say what they mean, so they are "
                                        "shown as instants with their fields.")},
    [SKEW_NOTICE_TIMELESS_RECORD] = {"timeless-record", NORMAL,
                                     N_("Records without a time or a location"),
                                     N_("They lack a field that the SDDF mapping names. They are "
                                        "not shown, and are written back as they are.")},
    [SKEW_NOTICE_UNKNOWN_PEER] =
        {"unknown-peer", WARNING, N_("Messages with an unknown peer"),
         N_("Their rank or communicator does not exist, so they take no part in pairing.")},
    [SKEW_NOTICE_CANCELLED_REQUEST] = {"cancelled-request", NORMAL, N_("Cancelled requests"),
                                       N_("They carried no message or data, and are left out.")},
    [SKEW_NOTICE_UNFINISHED_REQUEST] = {"unfinished-request", NORMAL,
                                        N_("Requests without a completion"),
                                        N_("The trace does not say what they received, so the "
                                           "sends that they matched stay unmatched.")},
    [SKEW_NOTICE_UNFINISHED_IO] = {"unfinished-io", NORMAL, N_("I/O operations that lack a record"),
                                   N_("One that never completes counts without bytes or time. A "
                                      "completion without a beginning is left out.")},
    [SKEW_NOTICE_UNKNOWN_FILE] = {"unknown-file", NORMAL, N_("I/O on unknown files"),
                                  N_("The trace does not say which file the handle stands for. The "
                                     "operations count without a name.")},
    [SKEW_NOTICE_UNMATCHED_SEND] = {"unmatched-send", NORMAL, N_("Sends without a receive"),
                                    N_("This is normal for messages in flight when the run ended, "
                                       "and for receives that leave no record.")},
    [SKEW_NOTICE_UNMATCHED_RECEIVE] =
        {"unmatched-receive", WARNING, N_("Receives without a send"),
         N_("The records of their sends were lost or not yet written.")},
    [SKEW_NOTICE_PENDING_RECEIVE] =
        {"pending-receive", NORMAL, N_("Pending receives"),
         N_("Their senders have not yet written the sends. They are paired once they have.")},
    [SKEW_NOTICE_CONCURRENT_MESSAGES] =
        {"concurrent-messages", WARNING, N_("Messages whose pairing is open"),
         N_("Several threads used one channel at once, and MPI lets their messages match either "
            "way. The likeliest "
            "pairing is drawn; checking and correcting use only what holds for every pairing.")},
    [SKEW_NOTICE_NOT_RECORDED] = {"not-recorded", WARNING,
                                  N_("Communication that was not recorded"),
                                  N_("Recording was switched off, or the recorder says that it "
                                     "left messages out. Those in flight then have no partner.")},
    [SKEW_NOTICE_UNRECORDED_CALL] =
        {"unrecorded-call", NORMAL, N_("MPI calls that left no record"),
         N_("What they sent or received is not checked. This is normal for MPI_PROC_NULL, and for "
            "calls that the recorder does not support.")},
    [SKEW_NOTICE_SLIP] = {"slip", WARNING, N_("Channels and communicators that lost records"),
                          N_("A lost record would shift every later pair. What is sound before and "
                             "after that place is used.")},
    [SKEW_NOTICE_LOST_RECORDS] =
        {"lost-records", WARNING, N_("Messages on channels that lost records"),
         N_("Their partners are in doubt. The likeliest pairing is drawn, but only what holds for "
            "every plausible one is checked and used for correcting.")},
    [SKEW_NOTICE_CUT_CHANNEL] =
        {"cut-channel", WARNING, N_("Messages that a range of time leaves open"),
         N_("Their channel has several threads or lost records, and only all of it could tell the "
            "pairs. They are drawn in order, but neither checked nor used for correcting.")},
    [SKEW_NOTICE_INCOMPLETE_COLLECTIVE] = {"incomplete-collective", NORMAL,
                                           N_("Collectives that lack members"),
                                           N_("Only the members that were recorded are checked.")},
    [SKEW_NOTICE_CIRCULAR] = {"circular", WARNING,
                              N_("Collectives and hand-overs that wait in a circle"),
                              N_("No run can do that, so records were lost. They are neither "
                                 "checked nor used for correcting.")},
    [SKEW_NOTICE_MISMATCHED_COLLECTIVE] =
        {"mismatched-collective", WARNING, N_("Collectives that do not match"),
         N_("The members of a communicator disagree on the operation, so records were lost. From "
            "there on its "
            "collectives are neither checked nor used for correcting.")},
    [SKEW_NOTICE_TIMES_MOVED] = {"times-moved", NORMAL, N_("All times moved"),
                                 N_("The format counts from an origin of its own, so every time "
                                    "moved by the same amount.")},
    [SKEW_NOTICE_OFFSETS_DROPPED] =
        {"offsets-dropped", NORMAL, N_("Recorded clock offsets were not written"),
         N_("A reader would add them to the new times. Keep the source if you may want to choose "
            "again whether they apply.")},
    [SKEW_NOTICE_NOT_WRITTEN] =
        {"not-written", WARNING, N_("Left out of the export"),
         N_("The target cannot hold these, or they would be stale with the new times.")},
};

void
skew_notices_add(SkewNotices *notices, SkewNoticeKind kind, guint64 count, const char *format, ...)
{
  notices->count[kind] += count;
  if (notices->example[kind] || !count)
    return;

  va_list arguments;
  va_start(arguments, format);
  g_autofree char *example = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  notices->example[kind] = skew_text_dup_printable(example);
}

void
skew_notices_merge(SkewNotices *notices, const SkewNotices *more)
{
  for (int kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++)
    if (more->count[kind])
      skew_notices_add(notices, kind, more->count[kind], "%s", more->example[kind]);
}

void
skew_notices_pool(SkewNotices *notices, SkewNotices *own, SkewExchange *exchange)
{
  skew_exchange_reduce(exchange, (gint64 *)own->count, SKEW_N_NOTICE_KINDS, SKEW_REDUCE_SUM);
  for (int kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++)
    if (own->count[kind])
      own->example[kind] = skew_exchange_take_first(exchange, own->example[kind]);
  skew_notices_merge(notices, own);
  skew_notices_clear(own);
}

gboolean
skew_notices_have(const SkewNotices *notices, gboolean only_warnings)
{
  for (SkewNoticeKind kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++)
    if (notices->count[kind] && (!only_warnings || skew_notice_is_warning(kind)))
      return TRUE;
  return FALSE;
}

void
skew_notices_clear(SkewNotices *notices)
{
  for (int kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++)
    g_free(notices->example[kind]);
  *notices = (SkewNotices){0};
}

const char *
skew_notice_get_name(SkewNoticeKind kind)
{
  return kinds[kind].name;
}

const char *
skew_notice_get_title(SkewNoticeKind kind)
{
  return _(kinds[kind].title);
}

const char *
skew_notice_get_explanation(SkewNoticeKind kind)
{
  return _(kinds[kind].explanation);
}

gboolean
skew_notice_is_warning(SkewNoticeKind kind)
{
  return kinds[kind].warning;
}

gboolean
skew_notice_is_counted(SkewNoticeKind kind)
{
  return kind != SKEW_NOTICE_PART && kind != SKEW_NOTICE_DAMAGED_SOURCE &&
         kind != SKEW_NOTICE_OFFSETS_APPLIED && kind != SKEW_NOTICE_OFFSETS_IGNORED &&
         kind != SKEW_NOTICE_OFFSETS_DROPPED && kind != SKEW_NOTICE_CERTAIN_SKEW;
}

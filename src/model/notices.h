/* Oddities of the input that were survived: each a named, counted kind with one example and an
 * explanation. A set is filled by one thread and only read after that. */
#pragma once

#include "base/exchange.h"

typedef enum {
  SKEW_NOTICE_PART,
  SKEW_NOTICE_MISSING_FILE,
  SKEW_NOTICE_MISSING_RANK,
  SKEW_NOTICE_TRUNCATED_FILE,
  SKEW_NOTICE_DAMAGED_SOURCE,
  SKEW_NOTICE_DAMAGED_DEFINITIONS,
  SKEW_NOTICE_DUPLICATE_DEFINITION,
  SKEW_NOTICE_UNDEFINED_REFERENCE,
  SKEW_NOTICE_WRONG_HEADER,
  SKEW_NOTICE_ASSUMED_ENCODING,
  SKEW_NOTICE_NO_TICK_RATE,
  SKEW_NOTICE_ABSURD_TIME,
  SKEW_NOTICE_OFFSETS_APPLIED,
  SKEW_NOTICE_OFFSETS_IGNORED,
  SKEW_NOTICE_CERTAIN_SKEW,
  SKEW_NOTICE_CROSSED_LEAVE,
  SKEW_NOTICE_CROSSED_SLICE,
  SKEW_NOTICE_STRAY_LEAVE,
  SKEW_NOTICE_MISNAMED_LEAVE,
  SKEW_NOTICE_MISSING_LEAVE,
  SKEW_NOTICE_NOT_SHOWN,
  SKEW_NOTICE_UNKNOWN_RECORD,
  SKEW_NOTICE_UNMAPPED_RECORD,
  SKEW_NOTICE_TIMELESS_RECORD,
  SKEW_NOTICE_UNKNOWN_PEER,
  SKEW_NOTICE_CANCELLED_REQUEST,
  SKEW_NOTICE_UNFINISHED_REQUEST,
  SKEW_NOTICE_UNFINISHED_IO,
  SKEW_NOTICE_UNKNOWN_FILE,
  SKEW_NOTICE_UNMATCHED_SEND,
  SKEW_NOTICE_UNMATCHED_RECEIVE,
  SKEW_NOTICE_PENDING_RECEIVE,
  SKEW_NOTICE_CONCURRENT_MESSAGES,
  SKEW_NOTICE_NOT_RECORDED,
  SKEW_NOTICE_UNRECORDED_CALL,
  SKEW_NOTICE_SLIP,
  SKEW_NOTICE_LOST_RECORDS,
  SKEW_NOTICE_CUT_CHANNEL,
  SKEW_NOTICE_INCOMPLETE_COLLECTIVE,
  SKEW_NOTICE_MISMATCHED_COLLECTIVE,
  SKEW_NOTICE_UNMATCHED_OPERATION,
  SKEW_NOTICE_CIRCULAR,
  SKEW_NOTICE_TIMES_MOVED,
  SKEW_NOTICE_OFFSETS_DROPPED,
  SKEW_NOTICE_NOT_WRITTEN,
  SKEW_N_NOTICE_KINDS
} SkewNoticeKind;

typedef struct {
  guint64 count[SKEW_N_NOTICE_KINDS];
  char *example[SKEW_N_NOTICE_KINDS]; /* the first one; printable; NULL where the count is 0 */
} SkewNotices;

/* Counts `count` more of `kind`. The example is formatted only for the first. */
void skew_notices_add(SkewNotices *notices, SkewNoticeKind kind, guint64 count, const char *format,
                      ...) G_GNUC_PRINTF(4, 5);
void skew_notices_merge(SkewNotices *notices, const SkewNotices *more);
/* Merges those of all ranks in their order, and empties `own`. Collective. */
void skew_notices_pool(SkewNotices *notices, SkewNotices *own, SkewExchange *exchange);
gboolean skew_notices_have(const SkewNotices *notices, gboolean only_warnings);
void skew_notices_clear(SkewNotices *notices);

/* The name in JSON, such as "truncated-file". It never changes. */
const char *skew_notice_get_name(SkewNoticeKind kind);
/* A few translated words, and a sentence or two on what we did about it. */
const char *skew_notice_get_title(SkewNoticeKind kind);
const char *skew_notice_get_explanation(SkewNoticeKind kind);
/* Whether results may suffer, as opposed to what is normal in real traces. */
gboolean skew_notice_is_warning(SkewNoticeKind kind);
/* FALSE for a fact about the whole trace: its count means nothing, and its example is all of it. */
gboolean skew_notice_is_counted(SkewNoticeKind kind);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewNotices, skew_notices_clear)

/* The parts of writing an OTF2 archive again with other times. */
#pragma once

#include "export/otf2/output.h"

/* The library has deprecated some records that old archives still hold. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

typedef struct {
  SkewOtf2Output output;
  const SkewOtf2Source *source;
  guint64 *n_written;   /* [location]; records of unknown kinds are not */
  gboolean frees_times; /* of each location once it is written; see model/lean.h */
} SkewOtf2Replay;

gboolean skew_replay_otf2(const SkewWriting *writing, GError **error);

/* Failures of the library are left for skew_otf2_output_check(). */
gboolean skew_otf2_replay_events(SkewOtf2Replay *replay, OTF2_Reader *reader, OTF2_Archive *archive,
                                 guint32 location, GError **error);
void skew_otf2_replay_local_definitions(const SkewOtf2Replay *replay, OTF2_Reader *reader,
                                        OTF2_Archive *archive, guint32 location);
void skew_otf2_replay_global_definitions(const SkewOtf2Replay *replay, OTF2_Reader *reader);
void skew_otf2_replay_markers(const SkewOtf2Replay *replay, OTF2_Reader *reader);

static inline OTF2_CallbackCode
skew_otf2_go_on_after(OTF2_ErrorCode code)
{
  return code == OTF2_SUCCESS ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
}

/* The bytes of a file or a pipe, which may be compressed or a zip of several files. Its memory does
 * not grow with them. Each stream belongs to one thread. */
#pragma once

#include "base/progress.h"

#define SKEW_TYPE_UNPACKED_STREAM skew_unpacked_stream_get_type()
G_DECLARE_FINAL_TYPE(SkewUnpackedStream, skew_unpacked_stream, SKEW, UNPACKED_STREAM, GInputStream)

/* Takes the descriptor, which may be non-blocking. `progress` advances by its bytes, and can stop a
 * wait. The errors of the stream give only the cause, and G_IO_ERROR_PARTIAL_INPUT follows the last
 * bytes of one that is cut off. */
SkewUnpackedStream *skew_unpacked_stream_new(int fd, SkewProgress *progress);

/* Turns to the first or the next file, which reading then gives. Returns FALSE without an error
 * after the last. */
gboolean skew_unpacked_stream_next(SkewUnpackedStream *self, GError **error);

struct archive;
/* Lets a reader of libarchive undo the compressions that need no other program. */
void skew_archive_support_filters(struct archive *archive);

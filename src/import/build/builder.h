/* Makes a trace. One thread defines its hosts, processes, locations and regions; then each location
 * gets its events through a recorder (import/build/recorder.h), on any thread; then the builder
 * finishes. Names may be any bytes, or NULL. */
#pragma once

#include "model/trace.h"

/* Limits far above real traces, which keep damaged ones from exhausting the machine. */
#define SKEW_MAX_LOCATIONS (1 << 20)
#define SKEW_MAX_EVENTS (1U << 30) /* on one location; also sends and collective calls in all */
#define SKEW_MAX_DEPTH 100000

typedef struct {
  SkewTrace *trace; /* readers set its plain fields directly */
  GHashTable *hosts, *regions, *files;
  SkewNotices *notices; /* [location], merged in order so that threads do not affect examples */
} SkewBuilder;

SkewBuilder *skew_builder_new(const char *path, const char *format);
void skew_builder_free(SkewBuilder *builder);

/* Each returns an index. Hosts and regions of one name are merged. */
guint32 skew_builder_add_host(SkewBuilder *builder, const char *name);
guint32 skew_builder_add_region(SkewBuilder *builder, const char *name, SkewRegionRole role,
                                gboolean idle);
guint32 skew_builder_add_process(SkewBuilder *builder, const char *name, guint32 host);
/* Adds to the latest process. `name` need only tell it from that process's other locations. */
guint32 skew_builder_add_location(SkewBuilder *builder, const char *name, SkewLocationKind kind);
guint32 skew_builder_add_communicator(SkewBuilder *builder, const char *name, gboolean inter);
guint32 skew_builder_add_counter(SkewBuilder *builder, const char *name, const char *unit,
                                 SkewCounterMode mode);
guint32 skew_builder_add_place(SkewBuilder *builder, const char *name);
guint32 skew_builder_add_label(SkewBuilder *builder, const char *name, const char *title);

/* Files of one name are merged, unless they have different scopes, such as two hosts' own disks.
 * `scope` may be NULL. */
guint32 skew_builder_add_file(SkewBuilder *builder, const char *name, const char *scope,
                              gboolean is_stream);
/* Layers of one name are merged, and so are all beyond the first thousand. */
guint16 skew_builder_add_layer(SkewBuilder *builder, const char *name);

/* Ends the processes and locations, and gives them their final names. */
void skew_builder_begin_events(SkewBuilder *builder);

/* Hands the trace over, after which the builder can only be freed. */
SkewTrace *skew_builder_finish(SkewBuilder *builder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewBuilder, skew_builder_free)

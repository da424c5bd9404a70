/* A metric's key file, which docs/metrics.md describes. These block; any thread. */
#pragma once

#include "query/metric.h"

#define SKEW_METRIC_SUFFIX ".metric"

SkewMetric *skew_metric_read(const char *path, GError **error);
/* The file appears whole or not at all. Its folder is made if need be. */
gboolean skew_metric_write(const SkewMetric *metric, const char *path, GError **error);

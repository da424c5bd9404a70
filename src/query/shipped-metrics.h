/* The metrics that come with Skewscope. Any thread. */
#pragma once

#include "query/metric.h"

/* NULL after the last. */
SkewMetric *skew_metric_new_shipped(guint index);

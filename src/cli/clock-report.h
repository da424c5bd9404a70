/* The part of a report that explains the clocks. */
#pragma once

#include "cli/report.h"
#include "sync/correction.h"

/* Adds nothing if the correction fitted no clocks. */
void skew_report_add_clocks(SkewReport *report, const SkewTrace *trace,
                            const SkewCausality *causality, const SkewCorrection *correction);

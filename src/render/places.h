/* From a table's row to what the timeline selects. Any thread. */
#pragma once

#include "analysis/table.h"
#include "render/selection.h"

SkewSelection skew_selection_of_place(const SkewPlace *place, const SkewScene *scene);

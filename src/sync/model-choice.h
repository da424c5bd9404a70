/* Gives each clock the simplest curve that its bounds need. */
#pragma once

#include "sync/fit.h"

/* Leaves the fit solved. */
void skew_fit_choose_models(SkewFit *fit);

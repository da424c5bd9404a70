/* The columns of the tables `transitions` and `places` that their charts read. */
#pragma once

enum {
  SKEW_TRANSITIONS_NAME,
  SKEW_TRANSITIONS_PROCESS,
  SKEW_TRANSITIONS_FIRINGS,
  SKEW_TRANSITIONS_TIME, /* one for each side */
};

enum {
  SKEW_PLACES_NAME,
  SKEW_PLACES_PROCESS,
  SKEW_PLACES_TIME,
  SKEW_PLACES_OWN,
  SKEW_PLACES_ALL,
};

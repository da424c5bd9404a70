/* Runs programs for the benchmarks, and prints what they cost. */
#pragma once

#include <glib.h>

typedef struct {
  double seconds, bytes; /* the peak of the largest process */
} Cost;

/* The status may be 1, as that of `check` on a faulty trace. */
Cost measure_command(const char *const *arguments);
char *dup_output(const char *const *arguments);
double count_events(const char *cli, const char *path);

double get_median(double *values, guint n_values);
/* A figure beyond its target is marked. */
void print_figure(const char *format, double value, double target);

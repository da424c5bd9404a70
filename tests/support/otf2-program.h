/* Random hybrid programs, written as OTF2 with faulty clocks and lost records. They have threads
 * that race on channels, requests, collectives of every kind, locks, teams and one-sided epochs. */
#pragma once

#include <glib.h>

void write_random_otf2_program(const char *anchor, GRand *random);

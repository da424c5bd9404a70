/* OTF2 archives with file I/O, written from text. A line is a thread, such as
 *
 *   "0: open 1, write 1 4096, seek 1 8192, enter pread, read 1 100, leave pread, close 1"
 *
 * It starts with its process. A record takes 10 ns unless it starts with "@TIME", and is one of:
 *
 *   open H | append H | close H | dup H OLD | seek H OFFSET
 *   read H BYTES [OFFSET] | write H BYTES [OFFSET] | flush H       blocking, in two records
 *   begin H BYTES ID | post H BYTES ID                             a write, blocking or not
 *   complete H BYTES ID | cancel H ID
 *   enter NAME | leave NAME      pread, lseek, fclose, MPI_File_write_at, MPI_File_set_view
 */
#pragma once

#include <glib.h>

/* What H can be. Any other number is not defined. */
enum {
  HANDLE_A = 1,   /* POSIX on "a" */
  HANDLE_B,       /* POSIX on "=b" */
  HANDLE_MPI,     /* MPI-IO on "a" */
  HANDLE_UNDER,   /* POSIX on "a", whose parent is HANDLE_MPI */
  HANDLE_STDOUT,  /* open from the start */
  HANDLE_NAMED,   /* as EZTrace has it: named "named", with a file that is not defined */
  HANDLE_A_THERE, /* POSIX on another host's "a" */
};

void io_write_archive(const char *anchor, guint n_processes, guint n_threads, const char *text);

#include "base/spill.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <linux/magic.h>
#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* Sizes are rounded up to one of four in each doubling, and a block is reused only for its own. */
#define N_CLASSES 256
/* From this size on a block has whole pages. Free ones keep those for their next use, until they
 * make up this share of the expected size and the file has to grow. */
#define LARGE ((gsize)256 << 10)
#define IDLE_SHARE 16
/* Smaller ones are cut from slabs. */
#define SLAB ((gsize)4 << 20)
/* The addresses that the file gets for each byte that it is expected to hold. */
#define ADDRESS_FACTOR 16
#define MIN_ADDRESSES ((gsize)64 << 30)

/* Arrays that stay in memory may take this share of it together. */
#define SMALL_SHARE 8
#define MIN_THRESHOLD 256
#define MAX_THRESHOLD ((gsize)1 << 20)

/* The pages go at this share of the memory, which leaves room for those that come meanwhile. */
#define EVICTION_SHARE 0.5
/* A fault maps whole folios, so with less than this the pages in use would go again and again. */
#define MIN_RESIDENT ((gsize)64 << 20)
#define WATCH_INTERVAL_US 1000
#define CATCH_UP_INTERVAL_US 200
/* Half of the arrays are in use at once, each with a folio of about twice this. */
#define RESIDENT_PER_COLUMN ((guint64)256 << 10)
/* The kernel ignores advice beyond its window for reading ahead, which is usually this. */
#define MAX_ADVICE ((gsize)128 << 10)

typedef struct Block {
  guint64 size : 56, class : 8; /* the size includes this header, and is 0 once it has no disk */
  struct Block *next;           /* while it is free */
} Block;

static struct {
  GMutex lock;
  char *base;           /* atomic */
  gsize length;         /* atomic; 0 without a file */
  gsize used;           /* of the addresses */
  gsize idle, max_idle; /* the disk that large free blocks have kept */
  int fd, statm, failure;
  gboolean is_crowded, has_small_pages;
  char *slab, *slab_end;
  Block *free_blocks[N_CLASSES];
  guint64 n_users;   /* blocks, and threads that have begun */
  gsize limit;       /* of the process's resident bytes; atomic */
  gsize other_files; /* resident bytes of the program and its libraries */
  guint last_look;   /* of evict(), in microseconds; atomic */
  GThread *watcher;
  GThreadPool *sweeper; /* of the large blocks that are freed while it winds down */
  gboolean winds_down;
} file;

static _Thread_local gsize threshold;

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names. */
gpointer __real_g_malloc(gsize size), __real_g_malloc0(gsize size),
    __real_g_realloc(gpointer memory, gsize size);
void __real_g_free(gpointer memory);
gpointer __wrap_g_malloc(gsize size), __wrap_g_malloc0(gsize size),
    __wrap_g_realloc(gpointer memory, gsize size), __wrap_g_malloc_n(gsize n, gsize size),
    __wrap_g_malloc0_n(gsize n, gsize size),
    __wrap_g_realloc_n(gpointer memory, gsize n, gsize size),
    __wrap_g_memdup2(gconstpointer memory, gsize size);
void __wrap_g_free(gpointer memory);
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

typedef struct {
  gsize all, of_files;
} Resident;

static Resident
measure_resident(void)
{
  char text[128] = "", *next;
  if (pread(file.statm, text, sizeof text - 1, 0) <= 0)
    return (Resident){0};
  g_ascii_strtoull(text, &next, 10);
  gsize all = g_ascii_strtoull(next, &next, 10), of_files = g_ascii_strtoull(next, NULL, 10);
  return (Resident){all * getpagesize(), of_files * getpagesize()};
}

/* In place of what is at `base`, unless that is NULL. */
static char *
map_file(char *base, gsize length, int fd)
{
  base = mmap(base, length, PROT_READ | PROT_WRITE, MAP_SHARED | (base ? MAP_FIXED : 0), fd, 0);
  if (base != MAP_FAILED)
    madvise(base, length, MADV_DONTDUMP);
  return base;
}

/* The kernel keeps what is dropped in its cache, or writes it out if it needs the room. Mapping the
 * file anew, unlike MADV_DONTNEED, holds up the threads that would touch more meanwhile. Returns
 * FALSE once the file is being closed. */
static gboolean
evict(void)
{
  gsize limit = g_atomic_pointer_get(&file.limit);
  Resident now = measure_resident();

  if (limit && now.all > limit && now.of_files > file.other_files + MIN_RESIDENT &&
      map_file(file.base, file.length, file.fd) == MAP_FAILED)
    g_atomic_int_set(&file.failure, errno);
  g_atomic_int_set(&file.last_look, (guint)g_get_monotonic_time());
  return limit > 0;
}

static gpointer
watch(gpointer data)
{
  while (evict())
    g_usleep(WATCH_INTERVAL_US);
  return NULL;
}

void
skew_spill_catch_up(void)
{
  if (threshold &&
      (guint)g_get_monotonic_time() - g_atomic_int_get(&file.last_look) > CATCH_UP_INTERVAL_US)
    evict();
}

static gboolean
open_file(SkewSpillPlan plan, GError **error)
{
  const char *folder = g_get_tmp_dir();
  g_autofree char *path = g_build_filename(folder, "skewscope-XXXXXX", NULL);
  gsize length = MAX(plan.disk / SLAB * SLAB * ADDRESS_FACTOR, MIN_ADDRESSES);
  int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
  struct statfs disk;
  char *base = NULL;

  if (fd < 0 || g_unlink(path) != 0 || fstatfs(fd, &disk) != 0) {
    skew_fail(error, SKEW_ERROR_NO_MEMORY, _("No temporary file can be made in “%s”: %s."), folder,
              g_strerror(errno));
  } else if (disk.f_type == TMPFS_MAGIC || disk.f_type == RAMFS_MAGIC) {
    skew_fail(error, SKEW_ERROR_NO_MEMORY,
              _("“%s” lies in memory too. Set TMPDIR to a folder on a disk to work there."),
              folder);
  } else if (disk.f_bavail < plan.disk / disk.f_bsize) {
    g_autofree char *room = g_format_size(disk.f_bavail * disk.f_bsize);
    skew_fail(error, SKEW_ERROR_NO_MEMORY,
              _("“%s” has only %s free. Set TMPDIR to a folder with more room to work there."),
              folder, room);
  } else if ((base = map_file(NULL, length, fd)) == MAP_FAILED) {
    skew_fail(error, SKEW_ERROR_NO_MEMORY,
              _("A temporary file in “%s” cannot be mapped, as under “ulimit -v”: %s."), folder,
              g_strerror(errno));
  }
  if (!base || base == MAP_FAILED) {
    if (fd >= 0)
      close(fd);
    return FALSE;
  }
  file.fd = fd;
  file.statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  file.other_files = measure_resident().of_files;
  file.is_crowded = plan.is_crowded;
  file.has_small_pages = plan.memory < plan.n_columns * RESIDENT_PER_COLUMN;
  file.max_idle = plan.disk / IDLE_SHARE;
  g_atomic_pointer_set(&file.base, base);
  g_atomic_pointer_set(&file.length, length);
  return TRUE;
}

/* With the lock. */
static void
drop_user(void)
{
  if (--file.n_users)
    return;
  g_atomic_pointer_set(&file.limit, 0);
  g_thread_join(g_steal_pointer(&file.watcher));
  gsize length = file.length;
  g_atomic_pointer_set(&file.length, 0);
  munmap(file.base, length);
  close(file.fd);
  close(file.statm);
  memset(file.free_blocks, 0, sizeof file.free_blocks);
  file.slab = file.slab_end = NULL;
  file.used = file.idle = 0;
}

gboolean
skew_spill_begin(SkewSpillPlan plan, GError **error)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&file.lock);
  if (!file.n_users && !open_file(plan, error))
    return FALSE;

  g_atomic_pointer_set(&file.limit,
                       measure_resident().all + 1 + (gsize)((double)plan.memory * EVICTION_SHARE));
  if (!file.watcher)
    file.watcher = g_thread_new("skew-spill", watch, NULL);
  g_atomic_int_set(&file.failure, 0);
  file.n_users += !threshold;
  file.winds_down = FALSE;
  threshold =
      CLAMP(plan.memory / SMALL_SHARE / MAX(plan.n_columns, 1), MIN_THRESHOLD, MAX_THRESHOLD);
  return TRUE;
}

void
skew_spill_end(void)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&file.lock);
  if (threshold)
    drop_user();
  threshold = 0;
}

gsize
skew_spill_get_threshold(void)
{
  return threshold;
}

void
skew_spill_set_threshold(gsize bytes)
{
  threshold = bytes;
}

void
skew_spill_uncache(const char *path)
{
  int fd = threshold && file.is_crowded ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  struct stat status;

  if (fd < 0)
    return;
  if (fstat(fd, &status) == 0 && (gsize)status.st_size >= LARGE)
    posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
  close(fd);
}

gboolean
skew_spill_check(GError **error)
{
  int failure = threshold ? g_atomic_int_get(&file.failure) : 0;

  skew_spill_catch_up();
  return !failure ||
         skew_fail(error, SKEW_ERROR_WRITE,
                   failure == ENOSPC || failure == EDQUOT
                       ? _("Cannot write a temporary file in “%s”: %s. Set TMPDIR to a folder "
                           "with more room.")
                       : _("Cannot write a temporary file in “%s”: %s."),
                   g_get_tmp_dir(), g_strerror(failure));
}

static gsize
get_capacity(guint class)
{
  return (gsize)(4 + class % 4) << (class / 4 + 4);
}

static guint
find_class(gsize size)
{
  guint class = 4 * (MAX(g_bit_storage(size), 7) - 7);
  while (get_capacity(class) < size)
    class ++;
  return class;
}

/* A fault maps all of a folio, and those that the kernel chooses take up to megabytes. Work that
 * goes through many arrays in step would then pass the limit all the time. Pages that are asked for
 * ahead are small, but make a pass over one array slower. */
static void
make_small_pages(off_t offset, gsize size)
{
  for (gsize at = 0; at < size; at += MAX_ADVICE)
    posix_fadvise(file.fd, offset + (off_t)at, (off_t)MIN(size - at, MAX_ADVICE),
                  POSIX_FADV_WILLNEED);
}

/* A page that has no disk would kill the program when it is written. */
static gboolean
reserve_disk(const void *start, gsize size)
{
  off_t offset = (const char *)start - file.base;
  int failure = posix_fallocate(file.fd, offset, (off_t)size);

  if (failure)
    g_atomic_int_set(&file.failure, failure);
  else if (file.has_small_pages)
    make_small_pages(offset, size);
  return !failure;
}

/* From the first whole page after `kept` bytes of a large block. */
static void
release_disk(Block *block, gsize kept)
{
  kept += -kept % getpagesize();
  madvise((char *)block + kept, get_capacity(block->class) - kept, MADV_REMOVE);
}

/* With the lock. Those that were freed last come first. */
static void
release_idle_blocks(void)
{
  for (guint class = find_class(LARGE); class < N_CLASSES; class ++) {
    for (Block *block = file.free_blocks[class]; block && block->size; block = block->next) {
      release_disk(block, sizeof *block);
      block->size = 0;
    }
  }
  file.idle = 0;
}

static void
sweep(gpointer block, gpointer data)
{
  release_disk(block, 0);
  g_mutex_lock(&file.lock);
  drop_user();
  g_mutex_unlock(&file.lock);
}

void
skew_spill_wind_down(void)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&file.lock);

  if (threshold && !file.sweeper)
    file.sweeper = g_thread_pool_new(sweep, NULL, 1, TRUE, NULL);
  if (!threshold || !file.sweeper)
    return;
  file.winds_down = TRUE;
  file.idle = 0;
  for (guint class = find_class(LARGE); class < N_CLASSES; class ++) {
    for (Block *block; (block = file.free_blocks[class]); file.n_users++) {
      file.free_blocks[class] = block->next;
      g_thread_pool_push(file.sweeper, block, NULL);
    }
  }
}

/* With the lock. */
static char *
take_addresses(gsize size)
{
  if (file.idle > file.max_idle)
    release_idle_blocks();
  if (size > file.length - file.used) {
    g_atomic_int_set(&file.failure, EFBIG);
    return NULL;
  }
  file.used += size;
  return file.base + file.used - size;
}

/* Likewise. */
static char *
cut_from_slab(gsize size)
{
  if ((gsize)(file.slab_end - file.slab) < size) {
    char *slab = take_addresses(SLAB);
    if (!slab || !reserve_disk(slab, SLAB))
      return NULL;
    file.slab = slab;
    file.slab_end = slab + SLAB;
  }
  file.slab += size;
  return file.slab - size;
}

/* NULL if the file has no room. */
static gpointer
allocate(gsize size, gboolean zeroed)
{
  if (size >= file.length || g_atomic_int_get(&file.failure))
    return NULL;
  guint class = find_class(size + sizeof(Block));
  gsize capacity = get_capacity(class);
  g_mutex_lock(&file.lock);
  Block *block = file.free_blocks[class];
  gboolean is_reused = block != NULL;
  if (is_reused) {
    file.free_blocks[class] = block->next;
    file.idle -= capacity >= LARGE ? block->size : 0;
  } else {
    block = (Block *)(capacity < LARGE ? cut_from_slab(capacity) : take_addresses(capacity));
  }
  g_mutex_unlock(&file.lock);

  if (!block || (capacity >= LARGE && !reserve_disk(block, size + sizeof(Block))))
    return NULL;
  if (is_reused && zeroed)
    memset(block + 1, 0, size);
  *block = (Block){size + sizeof(Block), class};
  g_mutex_lock(&file.lock);
  file.n_users++;
  g_mutex_unlock(&file.lock);
  return block + 1;
}

static inline gboolean
is_spilled(gconstpointer memory)
{
  gsize length = g_atomic_pointer_get(&file.length);
  return G_UNLIKELY(length) && (guintptr)memory - (guintptr)file.base < length;
}

void
skew_spill_settle(gconstpointer memory)
{
  const Block *block = is_spilled(memory) && file.is_crowded ? (const Block *)memory - 1 : NULL;

  if (block && block->size >= LARGE)
    sync_file_range(file.fd, (const char *)block - file.base, (off_t)block->size,
                    SYNC_FILE_RANGE_WRITE);
}

static inline gboolean
spills(gsize size)
{
  return G_UNLIKELY(threshold) && size >= threshold;
}

static gsize
multiply(gsize n, gsize size)
{
  gsize product;
  return g_size_checked_mul(&product, n, size) ? product : G_MAXSIZE;
}

gpointer
__wrap_g_malloc(gsize size)
{
  gpointer memory = spills(size) ? allocate(size, FALSE) : NULL;
  return memory ? memory : __real_g_malloc(size);
}

gpointer
__wrap_g_malloc0(gsize size)
{
  gpointer memory = spills(size) ? allocate(size, TRUE) : NULL;
  return memory ? memory : __real_g_malloc0(size);
}

void
__wrap_g_free(gpointer memory)
{
  if (!memory || !is_spilled(memory)) {
    __real_g_free(memory);
    return;
  }
  Block *block = (Block *)memory - 1;
  g_mutex_lock(&file.lock);
  if (file.winds_down && get_capacity(block->class) >= LARGE) {
    g_thread_pool_push(file.sweeper, block, NULL);
  } else {
    file.idle += get_capacity(block->class) >= LARGE ? block->size : 0;
    block->next = file.free_blocks[block->class];
    file.free_blocks[block->class] = block;
    drop_user();
  }
  g_mutex_unlock(&file.lock);
}

/* Returns whether it could. */
static gboolean
resize_in_place(Block *block, gsize size)
{
  gsize capacity = get_capacity(block->class);
  if (!size || size > capacity - sizeof *block)
    return FALSE;
  size += sizeof *block;
  if (capacity >= LARGE && size > block->size &&
      !reserve_disk((char *)block + block->size, size - block->size))
    return FALSE;
  if (capacity >= LARGE && size < block->size)
    release_disk(block, size);
  block->size = size;
  return TRUE;
}

gpointer
__wrap_g_realloc(gpointer memory, gsize size)
{
  if (!is_spilled(memory) && !spills(size))
    return __real_g_realloc(memory, size);
  Block *block = is_spilled(memory) ? (Block *)memory - 1 : NULL;
  if (block && resize_in_place(block, size))
    return memory;

  gsize old_size = block ? block->size - sizeof *block : malloc_usable_size(memory);
  gpointer moved = __wrap_g_malloc(size);
  if (memory && moved)
    memcpy(moved, memory, MIN(size, old_size));
  __wrap_g_free(memory);
  return moved;
}

gpointer
__wrap_g_malloc_n(gsize n, gsize size)
{
  return __wrap_g_malloc(multiply(n, size));
}

gpointer
__wrap_g_malloc0_n(gsize n, gsize size)
{
  return __wrap_g_malloc0(multiply(n, size));
}

gpointer
__wrap_g_realloc_n(gpointer memory, gsize n, gsize size)
{
  return __wrap_g_realloc(memory, multiply(n, size));
}

gpointer
__wrap_g_memdup2(gconstpointer memory, gsize size)
{
  return memory && size ? memcpy(__wrap_g_malloc(size), memory, size) : NULL;
}

#include "render/paint/palette.h"

static const SkewPalette light_palette = {
    .background = 0xffffff,
    .band = 0xf6f6f7,
    .rule = 0xdcdcdf,
    .text = 0x1d1d22,
    .dim_text = 0x62626b,
    .original = 0x55555f,
    .corrected = 0x1a62c4,
    .arrow = 0x1f2a3c,
    .violation = 0xc8161d,
    .gap = 0x5b2a96,
    .selection = 0x0040e0,
    .stall = 0x00666b,
    .recovery = 0xa84a00,
    .wait = 0xc2378f,
    .critical = 0x0b7a2b,
    .inbound = 0x1a62c4,
    .outbound = 0xb86e00,
    .shades =
        {
            [SKEW_GROUP_APPLICATION] = {0xa9cbee, 0xa3d8b0, 0xcbe2f7, 0xcfe8bd, 0x86b1dc, 0x84c494,
                                        0xb4c3e4, 0xbfe5d8, 0x9dbf8a, 0x98bccb},
            [SKEW_GROUP_POINT_TO_POINT] = {0xffd43b, 0xf0b400, 0xffe98a, 0xcfb03e, 0xe8e03c},
            [SKEW_GROUP_COLLECTIVE] = {0xff8f3c, 0xffb480, 0xe06f24, 0xe8a05c},
            [SKEW_GROUP_OTHER_MPI] = {0xdcc7a3, 0xc8b088},
            [SKEW_GROUP_OPENMP] = {0xc6b4ee, 0xdcd0f6, 0xb0a0e2},
            [SKEW_GROUP_OPENMP_BARRIER] = {0xecc4e4, 0xdcaed4},
            [SKEW_GROUP_IO] = {0xb5b562, 0xd0d092},
            [SKEW_GROUP_GPU] = {0x4fcfd4, 0xaeeef0, 0x35a8bc, 0x6fe0b8, 0x7cb8b4, 0x62c0f0},
            [SKEW_GROUP_IDLE] = {0xdedee1, 0xc9c9ce},
        },
    .moves = {0xe3c01c, 0x21918c, 0x440154},
};

static const SkewPalette dark_palette = {
    .background = 0x1e1e1e,
    .band = 0x262628,
    .rule = 0x3b3b3f,
    .text = 0xf4f4f6,
    .dim_text = 0xa6a6ae,
    .original = 0xbcbcc4,
    .corrected = 0x7db1f2,
    .arrow = 0xe6ebf5,
    .violation = 0xff7566,
    .gap = 0xd5b3ff,
    .selection = 0x5fe0ff,
    .stall = 0x7fe3c3,
    .recovery = 0xffb061,
    .wait = 0xe667b6,
    .critical = 0x6bf08a,
    .inbound = 0x6aa7f5,
    .outbound = 0xf0b542,
    .shades =
        {
            [SKEW_GROUP_APPLICATION] = {0x2f5a8c, 0x2c6a48, 0x355c7c, 0x476238, 0x4470a8, 0x3a7a64,
                                        0x3f4f78, 0x2a5f5a, 0x557848, 0x3c6474},
            [SKEW_GROUP_POINT_TO_POINT] = {0xf0c22e, 0xcf9a08, 0xf5dc78, 0xb39b3c, 0xd8d436},
            [SKEW_GROUP_COLLECTIVE] = {0xf08232, 0xf7ab74, 0xcc6018, 0xd6955a},
            [SKEW_GROUP_OTHER_MPI] = {0x86724e, 0x6e5e44},
            [SKEW_GROUP_OPENMP] = {0x624f9c, 0x4a3e78, 0x7460b4},
            [SKEW_GROUP_OPENMP_BARRIER] = {0x7c4c74, 0x643c5e},
            [SKEW_GROUP_IO] = {0x74742c, 0x5a5a2a},
            [SKEW_GROUP_GPU] = {0x1c9ca4, 0x58c4c8, 0x14808c, 0x24a880, 0x5c9490, 0x2c94c8},
            [SKEW_GROUP_IDLE] = {0x3c3c41, 0x4e4e55},
        },
    .moves = {0x5560b8, 0x2fb59a, 0xfde725},
};

const SkewPalette *
skew_palette_get(gboolean dark)
{
  return dark ? &dark_palette : &light_palette;
}

SkewColor
skew_palette_get_move_color(const SkewPalette *palette, double share)
{
  double position = CLAMP(share, 0, 1) * (SKEW_PALETTE_MOVE_COLORS - 1);
  int stop = MIN((int)position, SKEW_PALETTE_MOVE_COLORS - 2);
  SkewColor color = 0;
  for (int shift = 0; shift < 24; shift += 8) {
    double from = palette->moves[stop] >> shift & 0xff;
    double to = palette->moves[stop + 1] >> shift & 0xff;
    color |= (SkewColor)(from + (to - from) * (position - stop)) << shift;
  }
  return color;
}

/* FNV-1a. It runs for every slice that is painted, and a C++ name can run to pages. */
static guint32
hash_name(const char *name)
{
  guint32 hash = 2166136261U;
  for (int i = 0; name[i] && i < 64; i++)
    hash = (hash ^ (guchar)name[i]) * 16777619U;
  return hash ^ hash >> 16;
}

SkewColor
skew_palette_get_group_color(const SkewPalette *palette, const SkewColoring *coloring,
                             SkewRegionGroup group)
{
  return coloring && coloring->of_group[group] != SKEW_NO_COLOR ? coloring->of_group[group]
                                                                : palette->shades[group][0];
}

/* The calls that most programs mix get different shades, which a hash would not promise. */
static guint32
choose_shade(const SkewRegion *region)
{
  static const struct {
    const char *prefix;
    guint32 shade;
  } usual[] = {{"MPI_Sendrecv", 4}, {"MPI_Send", 0},      {"MPI_Recv", 1},    {"MPI_Wait", 3},
               {"MPI_I", 2},        {"MPI_Allreduce", 0}, {"MPI_Barrier", 1}, {"MPI_Bcast", 2},
               {"MPI_Reduce", 3},   {"MPI_Finalize", 1}};

  for (guint i = 0; region->role == SKEW_REGION_COMMUNICATION && i < G_N_ELEMENTS(usual); i++)
    if (g_str_has_prefix(region->name, usual[i].prefix))
      return usual[i].shade;
  return hash_name(region->name);
}

/* They are greyer than the kernels that they drive. */
static gboolean
is_gpu_call(const SkewRegion *region)
{
  static const char *const prefixes[] = {"hip", "cuda", "cu", "cl"};

  for (guint i = 0; region->group == SKEW_GROUP_GPU && i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(region->name, prefixes[i]) &&
        g_ascii_isupper(region->name[strlen(prefixes[i])]))
      return TRUE;
  return FALSE;
}

SkewColor
skew_palette_get_region_color(const SkewPalette *palette, const SkewColoring *coloring,
                              const SkewRegion *region)
{
  SkewColor own = skew_coloring_get_own(coloring, region->name);
  const SkewColor *shades = palette->shades[region->group];
  guint n_shades = 1;

  if (own != SKEW_NO_COLOR)
    return own;
  if (coloring && (coloring->by_group || coloring->of_group[region->group] != SKEW_NO_COLOR))
    return skew_palette_get_group_color(palette, coloring, region->group);
  while (n_shades < SKEW_PALETTE_MAX_SHADES && shades[n_shades])
    n_shades++;
  SkewColor shade = shades[choose_shade(region) % n_shades];
  return is_gpu_call(region) ? skew_color_blend(shade, palette->shades[SKEW_GROUP_IDLE][1]) : shade;
}

SkewColor
skew_color_get_ink(SkewColor color)
{
  /* Luminance, with a gamma of 2. The threshold gives both inks the same contrast. */
  double red = color >> 16 & 0xff, green = color >> 8 & 0xff, blue = color & 0xff;

  return 0.2126 * red * red + 0.7152 * green * green + 0.0722 * blue * blue > 0.22 * 255 * 255
             ? light_palette.text
             : dark_palette.text;
}

void
skew_color_use(cairo_t *cr, SkewColor color, double alpha)
{
  cairo_set_source_rgba(cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                        (color & 0xff) / 255.0, alpha);
}

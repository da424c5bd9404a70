#include "render/palette.h"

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
    .inbound = 0x1a62c4,
    .outbound = 0xb86e00,
    .work = {0x8fbcec, 0x86d0bd, 0xb9d9f5, 0xb3aeea, 0x6fb6cf, 0xbfe0ad},
    .communication = {0xf3c566, 0xf6dd94},
    .idle = {0xdedee1, 0xcfcfd4},
    .threading = 0xdfbddc,
    .io = 0xcdb08f,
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
    .inbound = 0x6aa7f5,
    .outbound = 0xf0b542,
    .work = {0x2f66a6, 0x1f7565, 0x2a4a70, 0x5953a3, 0x1f6c86, 0x476f38},
    .communication = {0x8f6a14, 0x75601f},
    .idle = {0x3c3c41, 0x4a4a50},
    .threading = 0x774a75,
    .io = 0x6e5338,
};

const SkewPalette *
skew_palette_get(gboolean dark)
{
  return dark ? &dark_palette : &light_palette;
}

SkewColor
skew_palette_get_region_color(const SkewPalette *palette, const SkewTrace *trace, guint32 region)
{
  const SkewRegion *definition = &trace->regions.at[region];
  if (definition->idle)
    return palette->idle[region % SKEW_PALETTE_SHADES];
  switch (definition->role) {
  case SKEW_REGION_COMMUNICATION:
    return palette->communication[region % SKEW_PALETTE_SHADES];
  case SKEW_REGION_THREADING:
    return palette->threading;
  case SKEW_REGION_IO:
    return palette->io;
  default:
    return palette->work[region % SKEW_PALETTE_WORK_COLORS];
  }
}

void
skew_color_use(cairo_t *cr, SkewColor color, double alpha)
{
  cairo_set_source_rgba(cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                        (color & 0xff) / 255.0, alpha);
}

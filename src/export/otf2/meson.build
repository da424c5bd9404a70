export_formats += ['skew_otf2_writer']
engine_sources += files(
  'convert.c',
  'follower.c',
  'output.c',
  'replay-definitions.c',
  'replay-events.c',
  'replay-markers.c',
  'replay.c',
)

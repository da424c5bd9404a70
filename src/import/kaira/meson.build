import_formats += ['skew_kth_format', 'skew_kst_format']
engine_sources += files(
  'anchor.c',
  'events.c',
  'layout.c', 'net.c',
  'reader.c',
  'source.c',
  'stream.c',
)

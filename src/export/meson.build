engine_sources += files(
  'export.c',
  'new-folders.c',
  'staging.c',
  'target.c',
  'writers.c',
)

# The list of formats. Each folder adds its sources and the names of its records.
export_formats = []
subdir('kineto')
subdir('kaira')
subdir('sddf')
subdir('otf2')
subdir('perfetto')
configure_file(output: 'format-list.h', configuration: {
  'FORMAT_RECORDS': ', '.join(export_formats),
  'FORMAT_POINTERS': '&' + ', &'.join(export_formats),
})

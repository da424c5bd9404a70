engine_sources += files(
  'follower.c',
  'format.c',
  'import.c',
  'outline.c',
  'unpacking.c',
  'build/absurd-times.c',
  'build/builder.c',
  'build/crop.c',
  'build/cutter.c',
  'build/estimate.c',
  'build/io-log.c',
  'build/loader.c',
  'build/record-counts.c',
  'build/recorder.c',
  'build/time-range.c',
)

# The list of formats. Each folder adds its sources and the names of its records.
import_formats = []
subdir('kaira')
subdir('otf2')
subdir('sddf')
subdir('kineto')
configure_file(output: 'format-list.h', configuration: {
  'FORMAT_RECORDS': ', '.join(import_formats),
  'FORMAT_POINTERS': '&' + ', &'.join(import_formats),
})

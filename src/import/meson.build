import_sources = files(
  'estimate.c',
  'follower.c',
  'import.c',
  'kaira-anchor.c',
  'kaira-events.c',
  'kaira-net.c',
  'kaira-reader.c',
  'kaira-source.c',
  'kaira-stream.c',
  'loading.c',
  'otf2-catalog.c',
  'otf2-events.c',
  'otf2-layout.c',
  'otf2-mpi-events.c',
  'otf2-reader.c',
  'otf2-requests.c',
  'otf2-scan.c',
  'otf2-source.c',
  'otf2-thread-events.c',
  'outline.c',
  'time-range.c',
)
import_deps = [model_dep, otf2_dep]

import_dep = declare_dependency(
  link_with: static_library('import', import_sources, include_directories: includes, dependencies: import_deps),
  include_directories: includes,
  dependencies: import_deps,
)

model_sources = files(
  'absurd-times.c',
  'builder.c',
  'candidates.c',
  'causality.c',
  'channel.c',
  'clocks.c',
  'collectives.c',
  'duration.c',
  'error.c',
  'index-map.c',
  'lengths.c',
  'memory.c',
  'notices.c',
  'pairing.c',
  'parallel.c',
  'progress.c',
  'recorder.c',
  'text.c',
  'thread-order.c',
  'timing.c',
  'trace.c',
  'vector.c',
  'violations.c',
)
model_deps = [gio_dep, m_dep]

model_dep = declare_dependency(
  link_with: static_library('model', model_sources, include_directories: includes, dependencies: model_deps),
  include_directories: includes,
  dependencies: model_deps,
)

sync_sources = files(
  'amortization.c',
  'constraint-limits.c',
  'correction.c',
  'logical-clock.c',
  'ramps.c',
  'schedule.c',
  'settings.c',
)
sync_deps = [model_dep]

sync_dep = declare_dependency(
  link_with: static_library('sync', sync_sources, include_directories: includes, dependencies: sync_deps),
  include_directories: includes,
  dependencies: sync_deps,
)

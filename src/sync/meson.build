sync_sources = files(
  'aligned-times.c',
  'alignment.c',
  'amortization.c',
  'centre.c',
  'confinement.c',
  'constraint-limits.c',
  'correction.c',
  'curves.c',
  'cuts.c',
  'description.c',
  'estimation.c',
  'evidence.c',
  'fit.c',
  'hubs.c',
  'logical-clock.c',
  'model-choice.c',
  'normal-equations.c',
  'one-way.c',
  'ramps.c',
  'schedule.c',
  'settings.c',
  'sharing.c',
  'steps.c',
)
sync_deps = [model_dep, cxsparse_dep]

sync_dep = declare_dependency(
  link_with: static_library('sync', sync_sources, include_directories: includes, dependencies: sync_deps),
  include_directories: includes,
  dependencies: sync_deps,
)

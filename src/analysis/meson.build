analysis_sources = files(
  'cell-table.c',
  'clock-table.c',
  'clock-text.c',
  'comparison.c',
  'fault-tables.c',
  'gaps.c',
  'histograms.c',
  'io-files.c',
  'io-patterns.c',
  'io-regions.c',
  'io-tables.c',
  'io-totals.c',
  'listings.c',
  'matrix.c',
  'message-tables.c',
  'profile.c',
  'radix-sort.c',
  'scope.c',
  'sorting.c',
  'stall-table.c',
  'stalls.c',
  'table-text.c',
  'table.c',
)
analysis_deps = [model_dep]

analysis_dep = declare_dependency(
  link_with: static_library('analysis', analysis_sources, include_directories: includes, dependencies: analysis_deps),
  include_directories: includes,
  dependencies: analysis_deps,
)

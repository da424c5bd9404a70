analysis_sources = files(
  'clock-table.c',
  'clock-text.c',
  'comparison.c',
  'gaps.c',
  'message-tables.c',
  'table-text.c',
  'table.c',
)
analysis_deps = [model_dep]

analysis_dep = declare_dependency(
  link_with: static_library('analysis', analysis_sources, include_directories: includes, dependencies: analysis_deps),
  include_directories: includes,
  dependencies: analysis_deps,
)

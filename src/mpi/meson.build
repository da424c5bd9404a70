transport_dep = declare_dependency(
  link_with: static_library('transport', 'transport.c', dependencies: [engine_dep, mpi_dep]),
  dependencies: [engine_dep, mpi_dep],
)

skewscope_mpi = executable('skewscope-mpi', 'main.c',
  dependencies: [commands_dep, transport_dep],
  link_depends: translations,
  install: true,
)

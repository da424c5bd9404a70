test_args = [
  '-DEXAMPLES_DIR="@0@"'.format(meson.project_source_root() / 'data' / 'examples'),
  '-DDATA_DIR="@0@"'.format(meson.current_source_dir() / 'data'),
]
test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  # Some tests spill to disk, and /tmp may lie in memory.
  'TMPDIR': '/var/tmp',
  'LSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
})

support_dep = declare_dependency(
  link_with: static_library('support',
    'support/exercise.c',
    'support/files.c',
    'support/io-files.c',
    'support/kaira-files.c',
    'support/logs.c',
    'support/net-run.c',
    'support/otf2-files.c',
    'support/otf2-program.c',
    'support/otf2-script.c',
    'support/outage.c',
    'support/program.c',
    'support/queries.c',
    'support/recordings.c',
    'support/shell.c',
    'support/simulation.c',
    'support/sketch.c',
    'support/torch-run.c',
    c_args: test_args,
    dependencies: engine_dep,
  ),
  compile_args: test_args,
  include_directories: include_directories('.'),
  dependencies: engine_dep,
)

executable('simulate-outage', 'simulate-outage.c', dependencies: support_dep)

subdir('engine')
subdir('fuzz')
if mpi_dep.found()
  subdir('mpi')
endif
subdir('packaging')
if pangocairo_dep.found()
  subdir('render')
endif
if get_option('gui')
  subdir('ui')
endif
subdir('benchmarks')

engine_sources = []
subdir('base')
subdir('model')
subdir('import')
subdir('sync')
subdir('export')
subdir('analysis')
subdir('query')
subdir('session')
subdir('view')

engine_deps = [
  gio_dep, m_dep, otf2_dep, cxsparse_dep, sqlite_dep,
  dependency('zlib'),
  # Its checksum is several times as fast as zlib's.
  dependency('libdeflate'),
  dependency('libarchive', include_type: 'system'),
  dependency('icu-i18n', include_type: 'system'),
  dependency('yajl', version: '>= 2.0', include_type: 'system'),
  # GLib is built on PCRE2. GRegex allocates for each match, and cannot limit its work.
  dependency('libpcre2-8', include_type: 'system'),
]
# See base/spill.h.
spill_args = []
foreach name : ['malloc', 'malloc0', 'realloc', 'malloc_n', 'malloc0_n', 'realloc_n', 'memdup2', 'free']
  spill_args += ['-Wl,--wrap=g_' + name, '-Wl,--undefined=__wrap_g_' + name]
endforeach
engine_dep = declare_dependency(
  link_with: static_library('engine', engine_sources,
    c_pch: 'base/pch/engine-pch.h',
    include_directories: includes,
    dependencies: engine_deps,
  ),
  include_directories: includes,
  dependencies: engine_deps,
  link_args: spill_args,
)

if pangocairo_dep.found()
  subdir('render')
endif
subdir('cli')
if mpi_dep.found()
  subdir('mpi')
endif
if get_option('gui')
  subdir('ui')
endif

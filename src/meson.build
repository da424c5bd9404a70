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
  dependency('libarchive', include_type: 'system'),
  dependency('icu-i18n', include_type: 'system'),
  dependency('yajl', version: '>= 2.0', include_type: 'system'),
  # GLib is built on PCRE2. GRegex allocates for each match, and cannot limit its work.
  dependency('libpcre2-8', include_type: 'system'),
]
engine_dep = declare_dependency(
  link_with: static_library('engine', engine_sources,
    c_pch: 'base/pch/engine-pch.h',
    include_directories: includes,
    dependencies: engine_deps,
  ),
  include_directories: includes,
  dependencies: engine_deps,
)

if pangocairo_dep.found()
  subdir('render')
endif
subdir('cli')
if get_option('gui')
  subdir('ui')
endif

project('skewscope', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized'],
)

app_id = 'io.github.skewscope.Skewscope'
cc = meson.get_compiler('c')
i18n = import('i18n')

config = configuration_data()
config.set_quoted('APP_ID', app_id)
config.set_quoted('PACKAGE_VERSION', meson.project_version())
config.set10('HAVE_GUI', get_option('gui'))
config.set_quoted('PREFIX', get_option('prefix'))
foreach folder : ['bindir', 'datadir', 'localedir']
  config.set_quoted(folder.to_upper(), get_option(folder))
endforeach

# The versions are Debian 12's, so that one source builds there and on current GNOME.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="skewscope"',
  '-DG_LOG_DOMAIN="skewscope"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
    '-Wformat=2',
    '-Wno-format-nonliteral',
    # A fused multiply-add rounds differently, and a correction is the same on every machine.
    '-ffp-contract=off',
  ),
  language: 'c',
)

# Before version 15, Clang takes a variable that is only there for its cleanup to be unused.
if cc.get_id() == 'clang' and cc.version().version_compare('<15')
  add_project_arguments('-Wno-unused-variable', language: 'c')
endif
if get_option('fuzz')
  # Clang objects to the end of an empty vector, NULL + 0, which every compiler takes for NULL.
  add_project_arguments('-fno-sanitize=pointer-overflow', language: 'c')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

includes = include_directories('.', 'src')
m_dep = cc.find_library('m', required: false)
gio_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
sqlite_dep = dependency('sqlite3', version: '>= 3.34', include_type: 'system')
json_dep = dependency('json-glib-1.0', include_type: 'system')
pangocairo_dep = dependency('pangocairo',
  required: get_option('gui') ? true : get_option('pictures'),
  include_type: 'system',
)
config.set10('HAVE_PICTURES', pangocairo_dep.found())

mpi_dep = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')

# A cluster's module often puts only otf2-config on the PATH.
otf2_dep = dependency('otf2', version: '>= 3.0', required: false, include_type: 'system')
if not otf2_dep.found()
  otf2_config = find_program('otf2-config', required: false)
  assert(otf2_config.found(), 'OTF2 3.0 or later is needed, and neither pkg-config nor an otf2-config on the PATH has it')
  otf2_says = {}
  foreach question : ['version', 'cppflags', 'ldflags', 'libs']
    otf2_says += {question: run_command(otf2_config, '--' + question, check: true).stdout().split()}
  endforeach
  assert(otf2_says['version'][-1].version_compare('>= 3.0'),
    'OTF2 3.0 or later is needed, and otf2-config has ' + otf2_says['version'][-1],
  )
  otf2_dep = declare_dependency(
    compile_args: otf2_says['cppflags'],
    link_args: otf2_says['ldflags'] + otf2_says['libs'],
  )
endif

# SuiteSparse has had pkg-config files only since version 7.
cxsparse_dep = dependency('CXSparse', required: false, include_type: 'system')
if not cxsparse_dep.found()
  cxsparse_dep = cc.find_library('cxsparse')
endif
config.set_quoted('CXSPARSE_HEADER',
  cc.has_header('suitesparse/cs.h', dependencies: cxsparse_dep) ? 'suitesparse/cs.h' : 'cs.h',
)
configure_file(output: 'config.h', configuration: config)

install_data('README.md', 'LICENSE', install_dir: get_option('datadir') / 'doc' / 'skewscope')
install_subdir('docs', install_dir: get_option('datadir') / 'doc' / 'skewscope')
install_subdir('data/mappings', install_dir: get_option('datadir') / 'doc' / 'skewscope' / 'data')
install_subdir('data/rules', install_dir: get_option('datadir') / 'doc' / 'skewscope' / 'data')
install_data('data/examples/README.md', install_dir: get_option('datadir') / 'doc' / 'skewscope' / 'data' / 'examples')
install_data('flatpak/README.md', install_dir: get_option('datadir') / 'doc' / 'skewscope' / 'flatpak')

subdir('data')
subdir('po')
subdir('src')
if get_option('tests')
  subdir('tests')
endif

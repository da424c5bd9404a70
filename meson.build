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
config.set_quoted('LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('PKGDATADIR', get_option('prefix') / get_option('datadir') / 'skewscope')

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

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

includes = include_directories('.', 'src')
m_dep = cc.find_library('m', required: false)
gio_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
json_dep = dependency('json-glib-1.0', include_type: 'system')
otf2_dep = dependency('otf2', version: '>= 3.0', include_type: 'system')
pangocairo_dep = dependency('pangocairo', include_type: 'system')

# SuiteSparse has had pkg-config files only since version 7.
cxsparse_dep = dependency('CXSparse', required: false, include_type: 'system')
if not cxsparse_dep.found()
  cxsparse_dep = cc.find_library('cxsparse')
endif
config.set_quoted('CXSPARSE_HEADER',
  cc.has_header('suitesparse/cs.h', dependencies: cxsparse_dep) ? 'suitesparse/cs.h' : 'cs.h',
)
configure_file(output: 'config.h', configuration: config)

if get_option('gui')
  subdir('data')
endif
subdir('src')
subdir('po')
subdir('tests')

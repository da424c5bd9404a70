datadir = get_option('datadir')

install_subdir('examples', install_dir: datadir / 'skewscope')
install_man('man/skewscope-cli.1')
if mpi_dep.found()
  install_man('man/skewscope-mpi.1')
endif
install_data('completion/skewscope-cli', install_dir: datadir / 'bash-completion' / 'completions')

if not get_option('gui')
  subdir_done()
endif

gnome = import('gnome')

install_man('man/skewscope.1')
install_data('completion/skewscope-cli',
  rename: 'skewscope',
  install_dir: datadir / 'bash-completion' / 'completions',
)
install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

# Other prefixes may not be on the desktop's PATH.
program = 'skewscope'
if get_option('prefix') not in ['/usr', '/app']
  program = '"@0@"'.format(get_option('prefix') / get_option('bindir') / program)
endif
desktop_file = i18n.merge_file(
  type: 'desktop',
  input: configure_file(
    input: app_id + '.desktop.in',
    output: app_id + '.desktop.in',
    configuration: {'program': program},
  ),
  output: app_id + '.desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)
metainfo_file = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)
mime_file = i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'mime' / 'packages',
)

schema = app_id + '.gschema.xml'
install_data(schema, install_dir: datadir / 'glib-2.0' / 'schemas')
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)

# What a program in the build tree finds in place of the installed files; see base/installation.h.
ui_data = [
  gnome.compile_schemas(depend_files: schema),
  custom_target('example-copies',
    output: 'examples',
    command: ['cp', '-RT', meson.current_source_dir() / 'examples', '@OUTPUT@'],
    depend_files: 'examples/README.md',
  ),
]

manual = custom_target('manual',
  output: 'manual',
  command: [find_program('make-manual'), find_program('lowdown'), meson.project_source_root() / 'docs', '@OUTPUT@'],
  build_by_default: true,
  build_always_stale: true,
  install: true,
  install_dir: datadir / 'skewscope',
)

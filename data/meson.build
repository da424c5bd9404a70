gnome = import('gnome')

schema = app_id + '.gschema.xml'
install_data(schema, install_dir: get_option('datadir') / 'glib-2.0' / 'schemas')
install_subdir('examples', install_dir: get_option('datadir') / 'skewscope')
gnome.post_install(glib_compile_schemas: true)

# What a program in the build tree finds in place of the installed files; see ui/preferences.c.
ui_data = [
  gnome.compile_schemas(depend_files: schema),
  custom_target('example-copies',
    output: 'examples',
    command: ['cp', '-RT', meson.current_source_dir() / 'examples', '@OUTPUT@'],
    depend_files: 'examples/README.md',
  ),
]

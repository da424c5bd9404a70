gtk_dep = dependency('gtk4', version: '>= 4.8', include_type: 'system')
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', include_type: 'system')

ui_resources = import('gnome').compile_resources('skewscope-resources', 'skewscope.gresource.xml',
  c_name: 'skew',
)

ui_deps = [engine_dep, render_dep, gtk_dep, adwaita_dep]
ui_lib = static_library('skew-ui',
  'application.c',
  'banners.c',
  'clock-details.c',
  'clock-focus.c',
  'clock-list.c',
  'clocks-page.c',
  'correction-panel.c',
  'details-pane.c',
  'dialogs.c',
  'document.c',
  'exports.c',
  'figures-grid.c',
  'history.c',
  'jobs.c',
  'name-chooser.c',
  'navigation.c',
  'opening.c',
  'picture-actions.c',
  'preferences.c',
  'progress-bar.c',
  'recent.c',
  'setting-row.c',
  'setting-table.c',
  'shift-rows.c',
  'table-model.c',
  'table-view.c',
  'tables-page.c',
  'timeline-page.c',
  'timeline-view.c',
  'version.c',
  'view-state.c',
  'window.c',
  ui_resources,
  ui_data,
  include_directories: includes,
  dependencies: ui_deps,
)
# Whole, because nothing refers to the constructor that registers the resources.
ui_dep = declare_dependency(link_whole: ui_lib, dependencies: ui_deps)

skewscope = executable('skewscope', 'main.c',
  include_directories: includes,
  dependencies: ui_dep,
  install: true,
)

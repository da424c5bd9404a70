gtk_dep = dependency('gtk4', version: '>= 4.8', include_type: 'system')
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', include_type: 'system')

# The folders in pages/, in the order of their buttons.
pages = [
  'timeline',
  'clocks',
  'net',
  'waits',
  'tables',
  'query',
  'metrics',
  'io',
  'recoveries',
]

ui_sources = []
page_resources = ''
for_each_page = ''
foreach page : pages
  subdir('pages' / page)
  for_each_page += f' X(@page@)'
  foreach name : templates
    page_resources += f'<file alias="@name@">pages/@page@/@name@</file>'
  endforeach
  icon = f'icons/scalable/actions/skew-@page@-symbolic.svg'
  page_resources += f'<file alias="@icon@">pages/@page@/icon.svg</file>'
endforeach
configure_file(output: 'page-names.h', configuration: {'SKEW_FOR_EACH_PAGE(X)': for_each_page})

ui_resources = import('gnome').compile_resources('skewscope-resources',
  configure_file(input: 'skewscope.gresource.xml.in', output: '@BASENAME@',
    configuration: {'PAGES': page_resources},
  ),
  c_name: 'skew',
  source_dir: ['.', '../../data/icons'],
)

ui_deps = [engine_dep, render_dep, gtk_dep, adwaita_dep]
ui_lib = static_library('skew-ui',
  'pages/page.c',
  'shell/application.c',
  'shell/banners.c',
  'shell/command-line.c',
  'shell/correction-panel.c',
  'shell/diagnosis.c',
  'shell/disk-correction.c',
  'shell/examples.c',
  'shell/exports.c',
  'shell/figures-grid.c',
  'shell/follow-banner.c',
  'shell/log-actions.c',
  'shell/opening.c',
  'shell/page-rail.c',
  'shell/part-dialog.c',
  'shell/picture-actions.c',
  'shell/picture-dialog.c',
  'shell/preset-row.c',
  'shell/progress-bar.c',
  'shell/session-keeper.c',
  'shell/setting-row.c',
  'shell/shift-rows.c',
  'shell/shortcuts.c',
  'shell/title-area.c',
  'shell/welcome-page.c',
  'shell/window-actions.c',
  'shell/window.c',
  'state/annotations.c',
  'state/derivation.c',
  'state/document.c',
  'state/evaluator.c',
  'state/following.c',
  'state/guide.c',
  'state/hand-shift.c',
  'state/history.c',
  'state/jobs.c',
  'state/metric-store.c',
  'state/preferences.c',
  'state/presets.c',
  'state/recent.c',
  'state/revealing.c',
  'state/session-store.c',
  'state/setting-table.c',
  'state/shown-scope.c',
  'state/system-logs.c',
  'state/version.c',
  'state/whole-runs.c',
  'state/view-range.c',
  'state/view-state.c',
  'state/workbench.c',
  'widgets/arguments-box.c',
  'widgets/chart-area.c',
  'widgets/dialogs.c',
  'widgets/dismiss-button.c',
  'widgets/layout.c',
  'widgets/menu-items.c',
  'widgets/name-chooser.c',
  'widgets/navigation.c',
  'widgets/readout-area.c',
  'widgets/schema-list.c',
  'widgets/scope-bar.c',
  'widgets/sql-editor.c',
  'widgets/stepper.c',
  'widgets/table-model.c',
  'widgets/table-view.c',
  'widgets/toast.c',
  ui_sources,
  ui_resources,
  ui_data,
  c_pch: 'pch/ui-pch.h',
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

subdir('model')
subdir('import')
subdir('sync')
subdir('analysis')
subdir('export')
subdir('query')
engine_dep = declare_dependency(dependencies: [import_dep, sync_dep, analysis_dep, export_dep, query_dep])
if pangocairo_dep.found()
  subdir('render')
endif
subdir('cli')
if get_option('gui')
  subdir('ui')
endif

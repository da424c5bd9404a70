subdir('model')
subdir('import')
subdir('sync')
subdir('analysis')
subdir('export')
engine_dep = declare_dependency(dependencies: [import_dep, sync_dep, analysis_dep, export_dep])
if pangocairo_dep.found()
  subdir('render')
endif
subdir('cli')
if get_option('gui')
  subdir('ui')
endif

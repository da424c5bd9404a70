packaging_env = test_env
packaging_env.set('CLI', skewscope_cli.full_path())
packaging_env.set('SOURCE', meson.project_source_root())
packaging_env.set('BUILD', meson.project_build_root())

installed = [skewscope_cli]
if get_option('gui')
  installed += [skewscope, desktop_file, metainfo_file, mime_file]
endif

foreach name : ['czech', 'help', 'install'] + (pangocairo_dep.found() ? ['render'] : [])
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    depends: installed,
    env: packaging_env,
    protocol: 'tap',
    suite: 'packaging',
    timeout: 120,
  )
endforeach

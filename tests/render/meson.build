render_env = test_env
render_env.set('LSAN_OPTIONS', 'suppressions=' + meson.current_source_dir() / 'leaks.supp')

foreach name : ['clocks', 'range', 'ruler', 'span-index', 'timeline']
  test(name,
    executable('test-' + name, 'test-' + name + '.c',
      include_directories: includes,
      dependencies: [render_dep, support_dep],
    ),
    env: render_env,
    suite: 'render',
  )
endforeach

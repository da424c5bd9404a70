foreach name : ['axis', 'charts', 'clocks', 'details', 'exploring', 'figures', 'lanes', 'net', 'range', 'readouts', 'ruler', 'saved-session', 'selection', 'span-index', 'timeline']
  test(name,
    executable('test-' + name, 'test-' + name + '.c',
      include_directories: includes,
      dependencies: [render_dep, support_dep],
    ),
    env: test_env,
    suite: 'render',
  )
endforeach

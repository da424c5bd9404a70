damage_env = test_env
damage_env.set('LSAN_OPTIONS', 'suppressions=' + meson.current_source_dir() / '../fuzz/leaks.supp')

foreach name : [
  'ambiguity',
  'analysis',
  'causality',
  'centre',
  'cli',
  'clock-fit',
  'damage',
  'export',
  'finding',
  'following',
  'guarantees',
  'io',
  'kaira',
  'logical-clock',
  'metrics',
  'model',
  'moves',
  'otf2',
  'otf2-records',
  'parts',
  'queries',
  'sddf',
  'sddf-syntax',
  'stalls',
  'tables',
]
  test(name,
    executable('test-' + name, 'test-' + name + '.c',
      c_args: '-DCLI_PATH="@0@"'.format(skewscope_cli.full_path()),
      dependencies: [support_dep, json_dep],
    ),
    depends: skewscope_cli,
    env: name == 'damage' ? damage_env : test_env,
    # The longest starts first.
    priority: name == 'damage' ? 1 : 0,
    protocol: 'tap',
    suite: 'engine',
    timeout: 300,
  )
endforeach

foreach name : [
  'analysis',
  'causality',
  'cli',
  'export',
  'kaira',
  'logical-clock',
  'model',
  'otf2',
]
  test(name,
    executable('test-' + name, 'test-' + name + '.c',
      c_args: '-DCLI_PATH="@0@"'.format(skewscope_cli.full_path()),
      dependencies: [support_dep, json_dep],
    ),
    depends: skewscope_cli,
    env: test_env,
    protocol: 'tap',
    suite: 'engine',
    timeout: 300,
  )
endforeach

benchmark('accuracy',
  executable('accuracy', 'accuracy.c', dependencies: support_dep),
  timeout: 1800,
  verbose: true,
)
benchmark('speed',
  executable('speed', 'speed.c',
    c_args: '-DCLI_PATH="@0@"'.format(skewscope_cli.full_path()),
    dependencies: support_dep,
  ),
  depends: skewscope_cli,
  timeout: 1800,
  verbose: true,
)

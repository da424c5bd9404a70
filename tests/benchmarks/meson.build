benchmark('accuracy',
  executable('accuracy', 'accuracy.c', dependencies: support_dep),
  timeout: 1800,
  verbose: true,
)
benchmark('speed',
  executable('speed', 'speed.c', dependencies: [support_dep, json_dep]),
  args: [
    executable('generate', 'generate.c', dependencies: support_dep),
    skewscope_cli,
    get_option('gui') ? window_speed : [],
  ],
  timeout: 3600,
  verbose: true,
)

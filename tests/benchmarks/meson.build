benchmark('accuracy',
  executable('accuracy', 'accuracy.c', dependencies: support_dep),
  timeout: 1800,
  verbose: true,
)
benchmark('logs', executable('logs', 'logs.c', dependencies: support_dep), args: skewscope_cli, timeout: 600, verbose: true)
benchmark('pytorch',
  executable('pytorch', 'pytorch.c', 'cost.c', dependencies: [support_dep, json_dep]),
  args: skewscope_cli,
  env: {'TMPDIR': '/var/tmp'},
  timeout: 1800,
  verbose: true,
)
benchmark('queries', executable('queries', 'queries.c', dependencies: support_dep), timeout: 300, verbose: true)
generate = executable('generate', 'generate.c', dependencies: support_dep)
if pangocairo_dep.found()
  benchmark('replay', executable('replay', 'replay.c', dependencies: [support_dep, render_dep]), timeout: 600, verbose: true)
  benchmark('refresh',
    executable('refresh', 'refresh.c', dependencies: [support_dep, render_dep]),
    args: generate,
    timeout: 300,
    verbose: true,
  )
endif
benchmark('speed',
  executable('speed', 'speed.c', 'cost.c', dependencies: [support_dep, json_dep]),
  args: [
    generate,
    skewscope_cli,
    get_option('gui') ? window_speed : [],
  ],
  timeout: 3600,
  verbose: true,
)
if mpi_dep.found()
  benchmark('scale',
    executable('scale', 'scale.c', 'cost.c', dependencies: [support_dep, json_dep]),
    args: [generate, skewscope_cli, skewscope_mpi],
    env: mpi_env,
    timeout: 3600,
    verbose: true,
  )
endif

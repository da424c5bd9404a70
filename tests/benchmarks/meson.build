benchmark('accuracy',
  executable('accuracy', 'accuracy.c', dependencies: support_dep),
  timeout: 1800,
  verbose: true,
)

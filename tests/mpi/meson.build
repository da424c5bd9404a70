mpirun = find_program('mpirun')

# Seven ranks run on any number of cores, also in a container, and use no network.
mpi_env = test_env
mpi_env.set('OMPI_ALLOW_RUN_AS_ROOT', '1')
mpi_env.set('OMPI_ALLOW_RUN_AS_ROOT_CONFIRM', '1')
mpi_env.set('OMPI_MCA_rmaps_base_oversubscribe', '1')
mpi_env.set('PRTE_MCA_rmaps_default_mapping_policy', ':oversubscribe')
mpi_env.set('OMPI_MCA_pml', 'ob1')
mpi_env.set('OMPI_MCA_btl', '^tcp,openib,ofi,uct')
# Open MPI leaks.
mpi_env.set('ASAN_OPTIONS', 'detect_leaks=0')

test('ranks', mpirun,
  args: ['-np', '7', executable('test-ranks', 'test-ranks.c', dependencies: [support_dep, commands_dep, transport_dep])],
  env: mpi_env,
  is_parallel: false,
  protocol: 'tap',
  suite: 'mpi',
  timeout: 300,
)
test('mpi-program',
  executable('test-mpi-program', 'test-mpi-program.c',
    c_args: ['-DCLI_PATH="@0@"'.format(skewscope_cli.full_path()), '-DMPI_PATH="@0@"'.format(skewscope_mpi.full_path())],
    dependencies: support_dep,
  ),
  depends: [skewscope_cli, skewscope_mpi],
  env: mpi_env,
  protocol: 'tap',
  suite: 'mpi',
  timeout: 300,
)

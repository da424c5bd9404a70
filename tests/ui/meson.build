driver_lib = static_library('driver', 'driver.c',
  include_directories: includes,
  dependencies: [ui_deps, support_dep],
)

foreach name : ['arriving', 'comparing', 'clocks-page', 'explorer', 'files', 'following', 'io-page', 'metrics-page', 'panel', 'query-page', 'recoveries-page', 'selecting', 'tables-page', 'timeline-view', 'window']
  # xvfb-run is looked up as the test runs, since building does not need it.
  test(name, find_program('env'),
    args: [
      'xvfb-run', '-a', 'dbus-run-session', '--',
      executable('test-' + name, 'test-' + name + '.c',
        include_directories: includes,
        link_with: driver_lib,
        dependencies: [ui_dep, support_dep],
      ),
    ],
    env: test_env,
    suite: 'ui',
    # Two xvfb-run that start together can pick the same display.
    is_parallel: false,
    timeout: 120,
  )
endforeach

window_speed = executable('window-speed', 'window-speed.c',
  include_directories: includes,
  link_with: driver_lib,
  dependencies: [ui_dep, support_dep],
)

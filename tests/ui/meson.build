driver_lib = static_library('driver', 'driver.c',
  include_directories: includes,
  dependencies: [ui_deps, support_dep],
)

# GLib and GTK leak on purpose, and without their frame pointers no suppression can name the place.
# The driver sees to it that a closed window lets go of its document.
ui_env = test_env
ui_env.set('ASAN_OPTIONS', 'detect_leaks=0')

foreach name : ['arriving', 'comparing', 'clocks-page', 'desktop', 'explorer', 'files', 'following', 'io-page', 'jobs', 'metrics-page', 'net-page', 'panel', 'picture-dialog', 'query-page', 'random-input', 'recoveries-page', 'selecting', 'sessions', 'tables-page', 'timeline-view', 'waits-page', 'window']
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
    depends: manual,
    env: ui_env,
    suite: 'ui',
    # Two xvfb-run that start together can pick the same display.
    is_parallel: false,
    timeout: 300,
  )
endforeach

window_speed = executable('window-speed', 'window-speed.c',
  include_directories: includes,
  link_with: driver_lib,
  dependencies: [ui_dep, support_dep],
)

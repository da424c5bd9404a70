test_window = executable('test-window', 'test-window.c', 'driver.c',
  include_directories: includes,
  dependencies: [ui_dep, support_dep],
)

test('window', find_program('xvfb-run'),
  args: ['-a', 'dbus-run-session', '--', test_window],
  env: test_env,
  suite: 'ui',
  timeout: 120,
)

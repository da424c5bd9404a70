ui_sources += files(
  'all-clocks-area.c',
  'clock-details.c',
  'clock-focus.c',
  'clock-list.c',
  'clock-pointing.c',
  'clocks-page.c',
)
templates = ['clocks-page.ui']

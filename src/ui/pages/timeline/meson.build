ui_sources += files(
  'choice-list.c',
  'color-box.c',
  'details-pane.c',
  'filter-bar.c',
  'marks-button.c',
  'overview-strip.c',
  'timeline-actions.c',
  'timeline-lanes.c',
  'timeline-page.c',
  'timeline-pointer.c',
  'timeline-view.c',
)
templates = ['choice-list.ui', 'details-pane.ui', 'filter-bar.ui', 'timeline-page.ui']

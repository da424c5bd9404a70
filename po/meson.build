# Without gettext's tools there are none. po/update makes the template.
translations = []
if find_program('msgfmt', required: false).found()
  translations = i18n.gettext('skewscope', preset: 'glib')[0]
endif

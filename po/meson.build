i18n.gettext('skewscope', preset: 'glib')

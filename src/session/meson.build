engine_sources += files('session.c', 'whole-run.c')

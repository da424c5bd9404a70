ui_sources += files('net-page.c', 'net-view.c', 'player.c')
templates = ['net-page.ui', 'player.ui']

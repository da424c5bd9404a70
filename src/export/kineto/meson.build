export_formats += ['skew_kineto_writer']
engine_sources += files('writer.c')

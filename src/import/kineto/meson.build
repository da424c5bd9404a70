import_formats += ['skew_kineto_format']
engine_sources += files(
  'alignment.c',
  'communications.c',
  'devices.c',
  'distribution.c',
  'flows.c',
  'groups.c',
  'json-stream.c',
  'meanings.c',
  'messages.c',
  'nesting.c',
  'pairs.c',
  'profile.c',
  'reader.c',
  'records.c',
  'runs.c',
  'source.c',
)

engine_sources += files(
  'listings.c',
  'faults/clock-text.c',
  'faults/comparison.c',
  'faults/gaps.c',
  'faults/stalls.c',
  'io/totals.c',
  'net/heat.c',
  'net/replay.c',
  'profile/call-paths.c',
  'recovery/episodes.c',
  'recovery/figures.c',
  'recovery/host-names.c',
  'recovery/job-list.c',
  'recovery/journal-entry.c',
  'recovery/line-stream.c',
  'recovery/log-reader.c',
  'recovery/log-syntax.c',
  'recovery/logbook.c',
  'recovery/placement-text.c',
  'recovery/placement.c',
  'recovery/recovery-tables.c',
  'recovery/rules.c',
  'recovery/traffic.c',
  'recovery/wall-time.c',
  'recovery/years.c',
  'table/cell-table.c',
  'table/scope-text.c',
  'table/scope.c',
  'table/sorting.c',
  'table/table-text.c',
  'table/table.c',
  'waits/blame.c',
  'waits/blind-spots.c',
  'waits/exposure.c',
  'waits/finder.c',
  'waits/finding-text.c',
  'waits/findings.c',
  'waits/kinds.c',
  'waits/margins.c',
  'waits/sites.c',
  'waits/sums.c',
  'waits/sync-points.c',
  'waits/waits.c',
  'waits/work.c',
)

# The default rules are compiled in, so that they need no installation.
text = import('fs').read(meson.project_source_root() / 'data' / 'rules' / 'linux.rules')
text = text.replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n')
configure_file(output: 'default-rules.h', configuration: {'DEFAULT_RULES': '"' + text + '"'})

# The list of tables, in the order of menus. Each file defines the SkewListing skew_NAME_listing.
tables = {
  'violations': 'faults/fault-tables.c',
  'gaps': 'faults/fault-tables.c',
  'stalls': 'faults/stall-table.c',
  'matrix': 'profile/matrix.c',
  'delays': 'profile/histograms.c',
  'profile': 'profile/profile.c',
  'durations': 'profile/histograms.c',
  'utilization': 'profile/profile.c',
  'messages': 'profile/message-tables.c',
  'unmatched': 'profile/message-tables.c',
  'clocks': 'faults/clock-table.c',
  'waits': 'waits/wait-tables.c',
  'wait_kinds': 'waits/wait-tables.c',
  'wait_paths': 'waits/wait-tables.c',
  'wait_processes': 'waits/wait-tables.c',
  'wait_matrix': 'waits/wait-tables.c',
  'causes': 'waits/causes.c',
  'critical_path': 'waits/critical-path.c',
  'call_tree': 'profile/call-tree.c',
  'transitions': 'net/net-tables.c',
  'places': 'net/net-tables.c',
  'token_stays': 'net/net-tables.c',
  'io_files': 'io/files.c',
  'io_patterns': 'io/patterns.c',
  'io_operations': 'io/tables.c',
  'io_processes': 'io/tables.c',
  'io_layers': 'io/tables.c',
  'io_regions': 'io/regions.c',
  'io_sizes': 'io/tables.c',
  'io': 'io/tables.c',
}
records = []
foreach name, file : tables
  engine_sources += files(file)
  records += f'skew_@name@_listing'
endforeach
configure_file(output: 'table-list.h', configuration: {
  'TABLE_RECORDS': ', '.join(records),
  'TABLE_POINTERS': '&' + ', &'.join(records),
})

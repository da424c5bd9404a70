# Only Clang has libFuzzer. With another compiler the harnesses are just kept compiling.
foreach name : ['json', 'kst', 'kth', 'ktt', 'log', 'otf2', 'sddf', 'sddf-mapping']
  build_target('fuzz-' + name, 'fuzz.c', name + '.c',
    target_type: get_option('fuzz') ? 'executable' : 'static_library',
    link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : [],
    dependencies: support_dep,
  )
endforeach

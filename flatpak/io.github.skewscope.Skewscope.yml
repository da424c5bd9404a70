id: io.github.skewscope.Skewscope
runtime: org.gnome.Platform
runtime-version: '50'
sdk: org.gnome.Sdk
command: skewscope

finish-args:
  - --socket=wayland
  - --socket=fallback-x11
  - --share=ipc
  - --device=dri
  # A trace is many files, and the file portal grants only the chosen one. See README.md.
  - --filesystem=host
  - --filesystem=/tmp
  - --filesystem=xdg-run/gvfs

cleanup:
  - /include
  - /lib/cmake
  - /lib/pkgconfig
  - '*.a'
  - '*.la'

modules:
  - name: otf2
    buildsystem: autotools
    config-opts:
      - --enable-shared
      - --disable-static
      # Neither the Python bindings nor the code generator.
      - 'PYTHON=:'
      - 'PYTHON_FOR_GENERATOR=:'
    post-install:
      - install -Dm644 -t "$FLATPAK_DEST/share/licenses/$FLATPAK_ID/otf2" COPYING
    cleanup:
      - /bin
      - /share/doc
      - /share/otf2
    sources:
      - type: archive
        url: https://perftools.pages.jsc.fz-juelich.de/cicd/otf2/tags/otf2-3.1.1/otf2-3.1.1.tar.gz
        sha256: 5a4e013a51ac4ed794fe35c55b700cd720346fda7f33ec84c76b86a5fb880a6e

  - name: cxsparse
    buildsystem: cmake-ninja
    config-opts:
      - -DCMAKE_BUILD_TYPE=Release
      - -DCMAKE_INSTALL_LIBDIR=lib
      - -DBUILD_STATIC_LIBS=OFF
      - -DSUITESPARSE_ENABLE_PROJECTS=suitesparse_config;cxsparse
      - -DSUITESPARSE_USE_CUDA=OFF
      - -DSUITESPARSE_USE_FORTRAN=OFF
      - -DSUITESPARSE_USE_OPENMP=OFF
      # CXSparse calls no BLAS, but SuiteSparse insists on finding one unless this is set.
      - -DBLAS_LIBRARIES=
    post-install:
      - install -Dm644 -t "$FLATPAK_DEST/share/licenses/$FLATPAK_ID/cxsparse" LICENSE.txt CXSparse/Doc/lesser.txt
    sources:
      - type: archive
        url: https://github.com/DrTimothyAldenDavis/SuiteSparse/archive/refs/tags/v7.10.1.tar.gz
        sha256: 9e2974e22dba26a3cffe269731339ae8e01365cfe921b06be6359902bd05862c

  - name: libdeflate
    buildsystem: cmake-ninja
    config-opts:
      - -DCMAKE_BUILD_TYPE=Release
      - -DCMAKE_INSTALL_LIBDIR=lib
      - -DLIBDEFLATE_BUILD_STATIC_LIB=OFF
      - -DLIBDEFLATE_BUILD_GZIP=OFF
    post-install:
      - install -Dm644 -t "$FLATPAK_DEST/share/licenses/$FLATPAK_ID/libdeflate" COPYING
    sources:
      - type: archive
        url: https://github.com/ebiggers/libdeflate/archive/refs/tags/v1.24.tar.gz
        sha256: ad8d3723d0065c4723ab738be9723f2ff1cb0f1571e8bfcf0301ff9661f475e8

  - name: yajl
    buildsystem: cmake
    config-opts:
      - -DCMAKE_BUILD_TYPE=Release
      - -DCMAKE_POLICY_VERSION_MINIMUM=3.5
    post-install:
      - install -Dm644 -t "$FLATPAK_DEST/share/licenses/$FLATPAK_ID/yajl" COPYING
    cleanup:
      - /share/pkgconfig
    sources:
      - type: archive
        url: https://github.com/lloyd/yajl/archive/refs/tags/2.1.0.tar.gz
        sha256: 3fb73364a5a30efe615046d07e6db9d09fd2b41c763c5f7d3bfb121cd5c5ac5a
      # Only the library: CMake 4 refuses the tools' build files.
      - type: shell
        commands:
          - sed -i '/^ADD_SUBDIRECTORY/{/(src)/!d}' CMakeLists.txt

  # Only to build the manual.
  - name: lowdown
    buildsystem: simple
    build-commands:
      - ./configure
      - make lowdown
      - install -Dt "$FLATPAK_DEST/bin" lowdown
    cleanup:
      - '*'
    sources:
      - type: archive
        url: https://kristaps.bsd.lv/lowdown/snapshots/lowdown-1.0.0.tar.gz
        sha256: a7c9dbbd40e3e9d9296ff6ef6ac54fec83b1abe54db7b6113cd9c0f692a20c13

  - name: skewscope
    buildsystem: meson
    config-opts:
      - --buildtype=release
      - -Dtests=false
      # The SDK's compiler changes without us.
      - -Dwerror=false
    sources:
      - type: dir
        path: ..
        skip: [.git, build]

# Debian's Python has psutil, which lit's time-outs need.
find_program(MEMREWRITE_PYTHON python3 HINTS /usr/bin REQUIRED)
find_file(MEMREWRITE_LIT NAMES lit.py lit NO_DEFAULT_PATH REQUIRED
  PATHS ${LLVM_INSTALL_PREFIX}/build/utils/lit ${LLVM_TOOLS_BINARY_DIR})
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# build/bin/lit runs single tests, by their paths in the source tree too.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/bin/lit
  CONTENT "#!/bin/sh
exec '${MEMREWRITE_PYTHON}' '${MEMREWRITE_LIT}' '-Dsite=${CMAKE_CURRENT_BINARY_DIR}/lit.site.cfg.py' \"$@\"
"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# `check` builds everything, then runs CTest's tests and lit's.
add_custom_target(check
  COMMAND ${MEMREWRITE_PYTHON} ${PROJECT_SOURCE_DIR}/utils/run_tests.py ${PROJECT_BINARY_DIR}
  USES_TERMINAL VERBATIM)

function(check_needs_targets_of folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(excluded ${target} EXCLUDE_FROM_ALL)
    if(NOT excluded)
      add_dependencies(check ${target})
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    check_needs_targets_of(${below})
  endforeach()
endfunction()
check_needs_targets_of(${PROJECT_SOURCE_DIR})

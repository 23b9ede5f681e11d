# Finds LLVM and Clang, and defines how the rewriter's libraries are built.

set(MEMREWRITE_LLVM_VERSION 19 CACHE STRING "Major version of LLVM and Clang")
# Left alone, CMake takes whichever LLVM it meets first, complete or not.
find_package(Clang REQUIRED CONFIG
  HINTS /usr/lib/llvm-${MEMREWRITE_LLVM_VERSION}/lib/cmake/clang)
# Clang's own headers, which it would look for beside our programs.
set(MEMREWRITE_RESOURCE_DIR ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})

# memrewrite_library(Name SOURCES ... USES ...) builds memrewriteName.
function(memrewrite_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  foreach(used IN LISTS arg_USES)
    string(REGEX REPLACE "^memrewrite|-cpp$" "" used ${used})
    string(REPLACE LLVM llvm used ${used})
    memrewrite_require_layer(${name} ${used} ${CMAKE_CURRENT_LIST_FILE})
  endforeach()
  set(target memrewrite${name})
  add_library(${target} STATIC ${arg_SOURCES})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${target} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_compile_definitions(${target} PRIVATE MEMREWRITE_VERSION="${PROJECT_VERSION}")
  # Optimising pays in the writing of code; elsewhere it only slows the build.
  set(level -O1)
  if(name MATCHES "Emit|Targets")
    set(level -O2)
  endif()
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
  # GCC sees a null `this` in Clang's lazy pointers once they are inlined.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
  target_link_libraries(${target} PUBLIC ${arg_USES})
endfunction()

# cmake -DPROGRAM=memrewrite -DJOB=job.cmake -P RunRewriter.cmake
# The build step of memrewrite_sources. It turns a target's properties into
# compiler flags, in CMake's own order, and runs the rewriter with them.
cmake_minimum_required(VERSION 3.21)
include("${JOB}")
cmake_path(GET JOB PARENT_PATH folder)

# A response file, because a CMake list cannot carry every word.
set(words "")
function(add_word word)
  string(REGEX REPLACE "[\\\"]" "\\\\\\0" word "${word}")
  set(words "${words}\"${word}\"\n" PARENT_SCOPE)
endfunction()

function(add_each prefix list)
  foreach(item IN LISTS ${list})
    if(NOT item STREQUAL "")
      add_word("${prefix}${item}")
    endif()
  endforeach()
  set(words "${words}" PARENT_SCOPE)
endfunction()

function(add_options list)
  foreach(option IN LISTS ${list})
    if(option MATCHES "^SHELL:(.*)")
      string(APPEND words "${CMAKE_MATCH_1}\n")
    elseif(NOT option STREQUAL "")
      add_word("${option}")
    endif()
  endforeach()
  set(words "${words}" PARENT_SCOPE)
endfunction()

# Sets `level` to the standard asked for, or else the compiler's default, raised
# to what the target's features need.
function(find_standard)
  set(level "${TARGET_STANDARD}")
  if(level STREQUAL "")
    set(level "${STANDARD_DEFAULT}")
  endif()
  set(is_later FALSE)
  foreach(candidate IN ITEMS 90 98 99 11 14 17 20 23 26)
    foreach(feature IN LISTS TARGET_COMPILE_FEATURES)
      if(is_later AND feature IN_LIST FEATURES_${candidate})
        set(level ${candidate})
      endif()
    endforeach()
    if(candidate STREQUAL level)
      set(is_later TRUE)
    endif()
  endforeach()
  set(level ${level} PARENT_SCOPE)
endfunction()

set(dialect gnu)
if(NOT TARGET_EXTENSIONS STREQUAL "" AND NOT TARGET_EXTENSIONS)
  set(dialect c)
endif()
if(language STREQUAL "CXX")
  string(APPEND dialect ++)
  add_word(-xc++)
else()
  add_word(-xc)
endif()
find_standard()

add_each(--target= COMPILER_TARGET)
add_each(--sysroot= CMAKE_SYSROOT)
foreach(definitions IN ITEMS EXPORTS_MACRO TARGET_COMPILE_DEFINITIONS SOURCE_COMPILE_DEFINITIONS)
  add_each(-D ${definitions})
endforeach()
# As -I, the compiler's own folders would come before its C++ library.
list(REMOVE_ITEM TARGET_INCLUDE_DIRECTORIES ${IMPLICIT_INCLUDE_DIRECTORIES} "")
add_each(-I SOURCE_INCLUDE_DIRECTORIES)
add_each(-I TARGET_INCLUDE_DIRECTORIES)

# CMake names no standard where the default will do, and then the flags may.
set(standard -std=${dialect}${level})
string(APPEND words "${standard} ${FLAGS} ${FLAGS_${config}}\n")
if(TARGET_STANDARD OR NOT level STREQUAL STANDARD_DEFAULT)
  add_word(${standard})
endif()
string(APPEND words "${TARGET_COMPILE_FLAGS}\n")
add_options(TARGET_COMPILE_OPTIONS)
string(APPEND words "${SOURCE_COMPILE_FLAGS}\n")
add_options(SOURCE_COMPILE_OPTIONS)

list(TRANSFORM TARGET_PRECOMPILE_HEADERS REPLACE "^[<\"](.*)[>\"]$" "\\1")
add_each(--include= TARGET_PRECOMPILE_HEADERS)

file(WRITE "${folder}/flags.rsp" "${words}")
separate_arguments(COMPILER_ARG1 UNIX_COMMAND "${COMPILER_ARG1}")
execute_process(
  COMMAND "${PROGRAM}" "${source}" ${arguments} -o "${output}" --depfile "${folder}/inputs.d"
    -- "${COMPILER}" ${COMPILER_ARG1} "@${folder}/flags.rsp"
  WORKING_DIRECTORY "${working_folder}"
  RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "memrewrite failed on ${source}: ${status}")
endif()

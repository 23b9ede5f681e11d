# A project that enables only C. With REPOSITORY or SUBDIRECTORY, it builds memrewrite too.
cmake_minimum_required(VERSION 3.21)
project(small C)
set(LANG opencl CACHE STRING "")

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(memrewrite GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(memrewrite)
elseif(SUBDIRECTORY)
  add_subdirectory(${SUBDIRECTORY} memrewrite-build)
else()
  find_package(memrewrite REQUIRED)
endif()

add_executable(app)
memrewrite_sources(TARGET app SOURCES ${SOURCE} LANG ${LANG} ${MORE})

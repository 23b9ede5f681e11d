# A project that enables only C. With REPOSITORY, it fetches memrewrite.
cmake_minimum_required(VERSION 3.21)
project(small C)
set(LANG opencl CACHE STRING "")

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(memrewrite GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(memrewrite)
else()
  find_package(memrewrite REQUIRED)
endif()

add_executable(app)
memrewrite_sources(TARGET app SOURCES ${SOURCE} LANG ${LANG} ${MORE})

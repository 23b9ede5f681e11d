# find_package(memrewrite) defines memrewrite_sources and these targets:
#   memrewrite::c           the runtime for --lang=c
#   memrewrite::opencl      the runtime for --lang=opencl, if OpenCL is found
#   memrewrite::memrewrite  the rewriter, unless the runtime was installed alone
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(memrewrite_FOUND FALSE)
  set(memrewrite_NOT_FOUND_MESSAGE "memrewrite needs CMake 3.21 or later")
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/runtime-targets.cmake")
find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  include("${CMAKE_CURRENT_LIST_DIR}/opencl-targets.cmake" OPTIONAL)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/tool-targets.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/MemrewriteSources.cmake")

# The benchmark's programs, from sources that run.py has rewritten. It needs no LLVM.
cmake_minimum_required(VERSION 3.23)
project(memrewrite-bench LANGUAGES C CXX)
set(REWRITTEN "" CACHE PATH "The folder of rewritten sources")
set(CMAKE_CXX_STANDARD 20)

set(MEMREWRITE_TOOL OFF)
add_subdirectory(../.. memrewrite EXCLUDE_FROM_ALL)
find_package(Threads REQUIRED)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES all-major)
  enable_language(CUDA)
  set(cuda_peer stream/CudaPeer.cu)
else()
  set(cuda_peer stream/NoCuda.cpp)
endif()

add_executable(stream ${cuda_peer} stream/BoostPeer.cpp stream/HostPeer.cpp stream/Main.cpp
  stream/Measuring.cpp stream/OpenCLPeers.cpp
  ${REWRITTEN}/Annotated.cpp ${REWRITTEN}/AnnotatedPlainC.cpp)
target_include_directories(stream PRIVATE stream)
target_link_libraries(stream PRIVATE memrewrite-opencl Threads::Threads)

file(GLOB examples ${REWRITTEN}/*-auto.* ${REWRITTEN}/*-buffer.*)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE memrewrite-opencl m)
endforeach()

# cmake -DROOT=checkout -P CheckIncludes.cmake: holds every #include in the
# libraries against Layers.cmake.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/Layers.cmake)

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/lib/*.cpp ${ROOT}/lib/*.h ${ROOT}/include/*.h)
foreach(file IN LISTS files)
  if(NOT file MATCHES "^(lib|include/memrewrite)/(Runtime/OpenCL|[A-Za-z]+)/")
    continue()
  endif()
  set(layer ${CMAKE_MATCH_2})
  file(STRINGS ${ROOT}/${file} lines REGEX "^# *include ")
  foreach(line IN LISTS lines)
    if(line MATCHES "[\"<](memrewrite/|\\.\\./)?(llvm|clang|clang-tidy|CL|[A-Z][A-Za-z]+)/")
      memrewrite_require_layer(${layer} ${CMAKE_MATCH_2} ${file})
    endif()
  endforeach()
endforeach()

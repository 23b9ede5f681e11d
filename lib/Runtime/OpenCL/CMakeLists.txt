find_package(OpenCL REQUIRED)

add_library(memrewrite-opencl STATIC
  Api.cpp Binary.cpp Calls.cpp Devices.cpp OpenCLBackend.cpp OpenCLQueue.cpp Programs.cpp)
target_compile_definitions(memrewrite-opencl PRIVATE MR_LANG_OPENCL=1)
target_compile_options(memrewrite-opencl PRIVATE -O2)
target_link_libraries(memrewrite-opencl PUBLIC memrewrite-runtime OpenCL::OpenCL)

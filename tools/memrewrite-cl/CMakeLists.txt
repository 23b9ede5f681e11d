add_executable(memrewrite-cl Main.cpp)
target_include_directories(memrewrite-cl PRIVATE ${PROJECT_SOURCE_DIR}/lib/Runtime)
target_compile_definitions(memrewrite-cl PRIVATE
  MR_LANG_OPENCL=1 MEMREWRITE_VERSION="${PROJECT_VERSION}")
target_link_libraries(memrewrite-cl PRIVATE memrewrite-opencl)

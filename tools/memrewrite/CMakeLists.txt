add_executable(memrewrite Main.cpp)
add_executable(memrewrite::memrewrite ALIAS memrewrite)
target_compile_definitions(memrewrite PRIVATE MEMREWRITE_VERSION="${PROJECT_VERSION}")
target_link_libraries(memrewrite PRIVATE memrewriteDriver)

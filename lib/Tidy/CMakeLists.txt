memrewrite_library(Tidy SOURCES Checks.cpp USES memrewriteAnalysis clang-cpp LLVM)

# The plugin takes Clang and LLVM from the clang-tidy that loads it, so it links
# our archives as bare files.
add_library(memrewrite-tidy MODULE $<TARGET_OBJECTS:memrewriteTidy>)
set_target_properties(memrewrite-tidy PROPERTIES PREFIX "" LINKER_LANGUAGE CXX)
target_link_libraries(memrewrite-tidy PRIVATE
  $<TARGET_FILE:memrewriteAnalysis> $<TARGET_FILE:memrewritePlan>)
add_dependencies(memrewrite-tidy memrewriteTidy)

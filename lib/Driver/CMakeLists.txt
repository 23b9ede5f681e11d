memrewrite_library(Driver
  SOURCES Capture.cpp Commands.cpp DepFile.cpp Driver.cpp Findings.cpp Flags.cpp Inspect.cpp
    Output.cpp ParsedFile.cpp Usage.cpp
  USES memrewriteAnalysis memrewriteTargets clang-cpp LLVM)

# Clang has omp.h only with libomp, and quadmath.h never. The compiler's own serve.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=include
  OUTPUT_VARIABLE compiler_headers OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set_property(SOURCE Commands.cpp PROPERTY COMPILE_DEFINITIONS
  MEMREWRITE_RESOURCE_DIR="${MEMREWRITE_RESOURCE_DIR}"
  MEMREWRITE_COMPILER_HEADERS="${compiler_headers}")

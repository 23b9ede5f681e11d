memrewrite_library(Analysis
  SOURCES
    Analysis.cpp
    Arrays.cpp
    Bodies.cpp
    Captures.cpp
    Declarations.cpp
    Diagnostics.cpp
    Effects.cpp
    Extents.cpp
    FileFacts.cpp
    FileText.cpp
    KernelNames.cpp
    Kernels.cpp
    Launches.cpp
    Loops.cpp
    Markers.cpp
    Reader.cpp
    Relocation.cpp
    Scopes.cpp
    Spelling.cpp
    Statements.cpp
    Survey.cpp
    Syntax.cpp
    Types.cpp
    Uses.cpp
    Warnings.cpp
  USES memrewritePlan clang-cpp LLVM)
# Clang's headers take longer to compile than all of these files together.
set_target_properties(memrewriteAnalysis PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

memrewrite_library(Plan SOURCES Explain.cpp Json.cpp Settings.cpp USES LLVM)

memrewrite_library(Plan SOURCES Settings.cpp USES LLVM)

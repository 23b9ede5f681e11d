find_package(Threads REQUIRED)

add_library(memrewrite-runtime STATIC
  Allocating.cpp Box.cpp ChunkPlan.cpp Device.cpp Environment.cpp Errors.cpp Failure.cpp
  Flights.cpp GeneratedApi.cpp HostBackend.cpp HostCopy.cpp HostMemory.cpp Inspection.cpp
  Job.cpp JobMemory.cpp Launch.cpp Layout.cpp Ledger.cpp Loop.cpp LoopChecking.cpp LoopPlanning.cpp
  LoopTransfers.cpp Progress.cpp PublicApi.cpp Reduction.cpp SavedRows.cpp Sharing.cpp
  Slots.cpp Staging.cpp Statement.cpp Strategy.cpp Streaming.cpp Trace.cpp Transfer.cpp
  Transpose.cpp Use.cpp Workers.cpp)
target_include_directories(memrewrite-runtime PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(memrewrite-runtime PRIVATE Threads::Threads)
# A user's debug build should not copy at a tenth of the speed.
target_compile_options(memrewrite-runtime PRIVATE -O2)

if(MEMREWRITE_OPENCL)
  add_subdirectory(OpenCL)
endif()

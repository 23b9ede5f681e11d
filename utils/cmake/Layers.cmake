# What each library may link and include. Nothing points back.
set(MEMREWRITE_LAYER_Plan llvm)
set(MEMREWRITE_LAYER_Analysis llvm clang Plan)
set(MEMREWRITE_LAYER_Emit llvm Plan)
set(MEMREWRITE_LAYER_Targets llvm Plan Emit)
set(MEMREWRITE_LAYER_Driver llvm clang Plan Analysis Emit Targets)
set(MEMREWRITE_LAYER_Tidy llvm clang clang-tidy Plan Analysis)
set(MEMREWRITE_LAYER_Runtime "")
set(MEMREWRITE_LAYER_Runtime/OpenCL CL Runtime)

# Fails unless `layer` may use `used`. `where` opens the message.
function(memrewrite_require_layer layer used where)
  if(NOT used STREQUAL layer AND NOT used IN_LIST MEMREWRITE_LAYER_${layer})
    message(FATAL_ERROR "${where}: ${layer} must not use ${used}; see utils/cmake/Layers.cmake")
  endif()
endfunction()

# The libraries share one include folder, so the link graph alone would let any
# of them include any header. This target reads their #include lines.
function(memrewrite_check_includes)
  if(NOT PROJECT_IS_TOP_LEVEL)
    return()
  endif()
  add_custom_target(memrewrite-layers ALL
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckIncludes.cmake
    COMMENT "Checking the layering" VERBATIM)
endfunction()

add_executable(generate-lanes Inputs/GenerateLanes.cpp)
add_executable(generate-loops Inputs/GenerateLoops.cpp)
foreach(generator generate-lanes generate-loops)
  target_link_libraries(${generator} PRIVATE fmt::fmt-header-only)
  set_target_properties(${generator} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
endforeach()

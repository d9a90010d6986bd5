add_executable(generate-loops Inputs/GenerateLoops.cpp)
target_link_libraries(generate-loops PRIVATE fmt::fmt-header-only)
set_target_properties(generate-loops PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)

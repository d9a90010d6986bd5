file(GLOB sources CONFIGURE_DEPENDS generator/*.cpp)
add_executable(generate-regions ${sources})
target_link_libraries(generate-regions PRIVATE fmt::fmt)
set_target_properties(generate-regions PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)

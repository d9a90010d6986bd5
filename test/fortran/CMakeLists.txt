add_executable(generate-fortran generator/Main.cpp)
target_include_directories(generate-fortran PRIVATE ../differential/generator)
target_link_libraries(generate-fortran PRIVATE fmt::fmt)
set_target_properties(generate-fortran PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)

# Links none of the libraries that know C or C++.
add_executable(ir-front-end Inputs/IrFrontEnd.cpp)
target_link_libraries(ir-front-end PRIVATE offloadccImage)
set_target_properties(ir-front-end PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)

# The stand-in driver. Tests put its folder in LD_LIBRARY_PATH.
file(GLOB sources CONFIGURE_DEPENDS libcuda/*.cpp simt/*.cpp)
add_library(StandInCuda SHARED ${sources})
target_include_directories(StandInCuda PRIVATE . ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(StandInCuda PRIVATE fmt::fmt-header-only)
set_source_files_properties(simt/Compute.cpp PROPERTIES COMPILE_OPTIONS -frounding-math)
set_target_properties(StandInCuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/stand-in)

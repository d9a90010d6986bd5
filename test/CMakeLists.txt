find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# Adds a GoogleTest program, whose cases ctest runs:
#   offloadcc_unit_test(NAME SOURCES file... LIBRARIES target...)
function(offloadcc_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock_main)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
  gtest_discover_tests(${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt unit/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

find_program(FILECHECK FileCheck NO_DEFAULT_PATH REQUIRED
  PATHS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm)
cmake_path(GET FILECHECK PARENT_PATH llvmUtilities)

# Runs one test or folder, as in `build/bin/lit -v test/driver`.
configure_file(lit.in ${PROJECT_BINARY_DIR}/bin/lit @ONLY)

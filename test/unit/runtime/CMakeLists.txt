# Stands in for what the compiler links: a device image with a kernel or two.
add_library(runtimeTestImage MODULE Inputs/Image.c)
target_include_directories(runtimeTestImage PRIVATE
  ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_options(runtimeTestImage PRIVATE LINKER:-Bsymbolic)
set_target_properties(runtimeTestImage PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)

function(runtime_tests name objects)
  offloadcc_unit_test(${name} SOURCES ${sources} LIBRARIES ${objects})
  add_dependencies(${name} runtimeTestImage)
  target_compile_definitions(${name} PRIVATE
    TEST_IMAGE="$<TARGET_FILE:runtimeTestImage>")
  # Optimising the tests themselves would only slow the build.
  target_compile_options(${name} PRIVATE -O0)
endfunction()

function(sanitized_runtime_tests name)
  offloadcc_runtime_objects(${name}Objects)
  target_compile_options(${name}Objects PUBLIC ${ARGN}
    -fno-sanitize-recover=all -gline-tables-only PRIVATE -O1)
  target_link_options(${name}Objects PUBLIC ${ARGN})
  runtime_tests(${name} ${name}Objects)
  set_target_properties(${name} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

runtime_tests(runtimeTests offloadccRuntimeObjects)
# The sanitizers cannot see into libomp, so only this build has OpenMP.
target_compile_options(runtimeTests PRIVATE -fopenmp)
target_link_options(runtimeTests PRIVATE -fopenmp)

sanitized_runtime_tests(runtimeTestsAsan -fsanitize=address,undefined)
sanitized_runtime_tests(runtimeTestsTsan -fsanitize=thread)

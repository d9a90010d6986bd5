file(GLOB sources CONFIGURE_DEPENDS *.cpp)
offloadcc_unit_test(AnalysisTests SOURCES ${sources}
  LIBRARIES offloadccFrontend offloadccLower)
target_include_directories(AnalysisTests PRIVATE ${PROJECT_SOURCE_DIR}/lib)
# Clang's headers take longer to compile than all the cases.
set_target_properties(AnalysisTests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(AnalysisTests PRIVATE -O0)

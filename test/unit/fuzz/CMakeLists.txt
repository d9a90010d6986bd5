offloadcc_unit_test(PragmaFuzzTest SOURCES PragmaFuzzTest.cpp
  LIBRARIES offloadccTranslate)
target_compile_definitions(PragmaFuzzTest PRIVATE
  RUNTIME_INCLUDE="${PROJECT_BINARY_DIR}/lib/offloadcc/include")

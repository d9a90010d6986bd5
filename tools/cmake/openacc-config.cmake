# offloadcc left this here when CMake identified it. FindOpenACC knows no flag
# for Clang, so this gives it one. The cache serves the later configure runs.
foreach(language IN ITEMS C CXX)
  if(CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
    set(OpenACC_${language}_FLAGS -acc CACHE STRING "OpenACC flags for ${language}")
  endif()
endforeach()
include(FindOpenACC)

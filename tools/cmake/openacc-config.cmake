# offloadcc left this here when CMake identified it. FindOpenACC knows no flag
# for Clang or flang, so this gives it one. The cache serves the later configure runs.
foreach(language IN ITEMS C CXX Fortran)
  if(CMAKE_${language}_COMPILER_ID MATCHES "^(Clang|LLVMFlang)$")
    set(OpenACC_${language}_FLAGS -acc CACHE STRING "OpenACC flags for ${language}")
  endif()
endforeach()
include(FindOpenACC)

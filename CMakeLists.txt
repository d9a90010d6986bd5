cmake_minimum_required(VERSION 3.25)

# The compiler is built against Clang 22, so that Clang is there to build it.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_C_COMPILER NAMES clang-22 clang REQUIRED)
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++ REQUIRED)
endif()
project(offloadcc VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

option(OFFLOADCC_WERROR "Treat warnings as errors" OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${OFFLOADCC_WERROR}>:-Werror>)
option(OFFLOADCC_ASSERTIONS "Keep assertions, whatever the build type" OFF)
add_compile_options($<$<BOOL:${OFFLOADCC_ASSERTIONS}>:-UNDEBUG>)
add_link_options(-fuse-ld=lld)

# Distributions keep each LLVM in a prefix of its own, which Clang is part of.
file(REAL_PATH ${CMAKE_CXX_COMPILER} compiler)
cmake_path(GET compiler PARENT_PATH compilerFolder)
find_package(LLVM 22.1 REQUIRED CONFIG
  HINTS ${compilerFolder}/.. /usr/lib/llvm-22 /usr/lib64/llvm22)
find_program(OFFLOADCC_CLANG clang PATHS ${LLVM_TOOLS_BINARY_DIR}
  NO_DEFAULT_PATH REQUIRED)
find_library(OFFLOADCC_LIBOMP omp HINTS ${LLVM_LIBRARY_DIR}
  PATH_SUFFIXES ${LLVM_HOST_TRIPLE} REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

option(OFFLOADCC_FORTRAN "Build offloadfc, which needs flang's libraries" ON)

add_subdirectory(lib)
add_subdirectory(runtime)
add_subdirectory(tools)

option(BUILD_TESTING "Build the tests and benchmarks" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()

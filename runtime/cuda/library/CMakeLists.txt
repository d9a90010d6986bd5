# Builds the library into bitcode, which the compiler carries inside itself.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}.bc DEPENDS ${source} DEPFILE ${name}.d
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ -std=c++20 -Wall -Wextra -Werror
      -O2 -Xclang -disable-llvm-passes -fno-exceptions -fno-math-errno
      -fno-strict-aliasing -I${PROJECT_SOURCE_DIR}/runtime
      -I${PROJECT_SOURCE_DIR}/runtime/include -MD -MF ${name}.d
      -c -emit-llvm ${source} -o ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
  list(APPEND parts ${name}.bc)
endforeach()
add_custom_command(OUTPUT library.bc DEPENDS ${parts}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o library.bc)

file(CONFIGURE OUTPUT Embedded.cpp CONTENT [[
asm(R"(
  .section .rodata
  .globl offloadcc_gpu_library, offloadcc_gpu_library_end
  .balign 8
offloadcc_gpu_library:
  .incbin "${CMAKE_CURRENT_BINARY_DIR}/library.bc"
offloadcc_gpu_library_end:
  .previous)");
]])
add_library(offloadccGpuLibrary STATIC Embedded.cpp library.bc)
set_source_files_properties(Embedded.cpp PROPERTIES
  OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/library.bc)
# A compiler cache does not see what .incbin reads.
set_target_properties(offloadccGpuLibrary PROPERTIES CXX_COMPILER_LAUNCHER "")

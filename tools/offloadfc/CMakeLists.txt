set(folder ${prefix}/${private}/fortran)
set(sources ${PROJECT_SOURCE_DIR}/runtime/fortran)
file(MAKE_DIRECTORY ${folder})

add_executable(offloadfc-compile Main.cpp)
target_link_libraries(offloadfc-compile PRIVATE offloadccFortran)
target_link_options(offloadfc-compile PRIVATE LINKER:--gc-sections)
set_target_properties(offloadfc-compile PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${prefix}/libexec INSTALL_RPATH_USE_LINK_PATH ON)

add_custom_command(OUTPUT ${folder}/helpers.bc DEPFILE helpers.d
  DEPENDS ${sources}/kernel/Helpers.cpp
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ -std=c++20 -Wall -Wextra -Werror -O2
    -Xclang -disable-llvm-passes -fno-exceptions -fno-strict-aliasing
    -fcx-limited-range -I${PROJECT_SOURCE_DIR}/runtime/include -MD -MF helpers.d
    -c -emit-llvm ${sources}/kernel/Helpers.cpp -o ${folder}/helpers.bc)
configure_file(${sources}/modules/openacc_lib.inc ${folder}/openacc_lib.h COPYONLY)
set(files ${folder}/helpers.bc ${folder}/openacc_lib.h)
foreach(name IN ITEMS openacc offloadcc_markers)
  add_custom_command(OUTPUT ${folder}/${name}.mod
    DEPENDS ${sources}/modules/${name}.f90 ${sources}/modules/openacc_lib.inc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/flang -fsyntax-only -w -module-dir ${folder}
      ${sources}/modules/${name}.f90
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}/${name}.mod)
  list(APPEND files ${folder}/${name}.mod)
endforeach()
add_custom_target(offloadccFortranFiles ALL DEPENDS ${files})

file(CREATE_LINK offloadcc ${prefix}/bin/offloadfc SYMBOLIC)
foreach(name IN ITEMS nvfortran pgfortran pgf90 pgf95 pgf77)
  file(CREATE_LINK ../../../bin/offloadcc ${prefix}/${private}/bin/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK offloadcc.1 ${CMAKE_CURRENT_BINARY_DIR}/offloadfc.1 SYMBOLIC)
install(TARGETS offloadfc-compile RUNTIME DESTINATION libexec)
install(FILES ${files} DESTINATION ${private}/fortran)
install(FILES ${prefix}/bin/offloadfc DESTINATION bin)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/offloadfc.1 DESTINATION share/man/man1)

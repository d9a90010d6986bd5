# The build folder is laid out as an installed prefix is, and the command finds
# its files from where it is in either.
include(CMakePackageConfigHelpers)
set(prefix ${PROJECT_BINARY_DIR})
set(private lib/offloadcc)
set(package lib/cmake/offloadcc)
file(MAKE_DIRECTORY ${prefix}/bin ${prefix}/${private}/bin ${prefix}/${private}/ld)

add_subdirectory(offloadcc)
if(OFFLOADCC_FORTRAN)
  add_subdirectory(offloadfc)
endif()

add_library(offloadccLinkMarker STATIC offloadcc/LinkMarker.c)
set_target_properties(offloadccLinkMarker PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${prefix}/${private}
  OUTPUT_NAME link-marker PREFIX "" POSITION_INDEPENDENT_CODE ON)

add_library(offloadccTraps STATIC)
set(kinds inv divz ovf unf inexact)
set(masks INVALID DIV_ZERO OVERFLOW UNDERFLOW INEXACT)
foreach(kind mask IN ZIP_LISTS kinds masks)
  add_library(offloadccTrap-${kind} OBJECT offloadcc/Trap.c)
  target_compile_definitions(offloadccTrap-${kind} PRIVATE
    TRAP_SYMBOL=offloadcc_trap_${kind} TRAP_MASK=_MM_MASK_${mask})
  set_target_properties(offloadccTrap-${kind} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(offloadccTraps PRIVATE offloadccTrap-${kind})
endforeach()
set_target_properties(offloadccTraps PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${prefix}/${private} OUTPUT_NAME traps PREFIX "")
add_dependencies(offloadcc offloadccTraps)

# The functions of kernel.h, for linkPrimitives().
set(primitives ${prefix}/${private}/primitives.bc)
set(header ${PROJECT_SOURCE_DIR}/runtime/include/offloadcc/kernel.h)
add_custom_command(OUTPUT ${primitives} DEPENDS ${header} DEPFILE primitives.d
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -x c -O2 -Xclang -disable-llvm-passes
    -fno-strict-aliasing -femit-all-decls -MD -MF primitives.d
    -c -emit-llvm ${header} -o ${primitives})
add_custom_target(offloadccPrimitives DEPENDS ${primitives})
install(FILES ${primitives} DESTINATION ${private})
add_dependencies(offloadcc offloadccLinkMarker offloadccPrimitives offloadccRuntime)

file(CREATE_LINK offloadcc ${prefix}/bin/offloadc++ SYMBOLIC)
foreach(name IN ITEMS bin/icc bin/icpc bin/xiar bin/xild bin/nvc bin/nvc++
    bin/pgcc bin/pgc++ bin/pgCC ld/ld ld/ld.bfd ld/ld.gold ld/ld.lld ld/ld.mold)
  file(CREATE_LINK ../../../bin/offloadcc ${prefix}/${private}/${name} SYMBOLIC)
endforeach()
configure_file(offloadcc/mpiicc ${prefix}/${private}/bin/mpiicc COPYONLY)
file(CREATE_LINK mpiicc ${prefix}/${private}/bin/mpiicpc SYMBOLIC)

# Programs find the runtime's headers and Intel's in one folder.
file(REMOVE_RECURSE ${prefix}/${private}/include)
foreach(folder IN ITEMS include intel)
  set(root ${PROJECT_SOURCE_DIR}/runtime/${folder})
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.h)
  foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH parent)
    file(MAKE_DIRECTORY ${prefix}/${private}/include/${parent})
    file(CREATE_LINK ${root}/${header} ${prefix}/${private}/include/${header} SYMBOLIC)
  endforeach()
  install(DIRECTORY ${root}/ DESTINATION ${private}/include)
endforeach()

foreach(name IN ITEMS openacc-config.cmake openacc-config-version.cmake)
  configure_file(cmake/${name} ${prefix}/${private}/${name} COPYONLY)
  install(FILES cmake/${name} DESTINATION ${private})
endforeach()
configure_file(cmake/offloadcc-config.cmake ${prefix}/${package}/offloadcc-config.cmake
  COPYONLY)
write_basic_package_version_file(${prefix}/${package}/offloadcc-config-version.cmake
  COMPATIBILITY SameMajorVersion)

install(TARGETS offloadcc offloadccRuntime offloadccLinkMarker offloadccTraps
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION ${private})
install(FILES ${prefix}/bin/offloadc++ DESTINATION bin)
install(DIRECTORY ${prefix}/${private}/bin ${prefix}/${private}/ld DESTINATION ${private}
  USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${prefix}/${package} DESTINATION lib/cmake)
install(FILES ${PROJECT_SOURCE_DIR}/docs/offloadcc.1 DESTINATION share/man/man1)
file(CREATE_LINK offloadcc.1 ${CMAKE_CURRENT_BINARY_DIR}/offloadc++.1 SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/offloadc++.1 DESTINATION share/man/man1)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/offloadcc
  PATTERN *.1 EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/offloadcc
  RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The offloadcc project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiler for Intel LEO and OpenACC")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Builds programs that use #pragma offload or
#pragma acc, and takes the arguments of cc, icc and nvc.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, libllvm22, libomp-22-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libclang-rt-22-dev)
if(OFFLOADCC_FORTRAN)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", flang-22, libflang-22-dev")
endif()
include(CPack)

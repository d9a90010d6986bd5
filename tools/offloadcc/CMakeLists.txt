# The command holds its own copy of Clang, as loading the shared libraries takes
# longer than checking most files. Plugins need those libraries, so a second
# program is linked to them; see lib/Driver/Plugins.h.

file(GLOB clangArchives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a)
include(CMakeDependentOption)
cmake_dependent_option(OFFLOADCC_STATIC_CLANG "Link Clang into the command" ON
  "clangArchives;TARGET LLVMSupport" OFF)

add_library(offloadccMain OBJECT Main.cpp)
target_link_libraries(offloadccMain PRIVATE offloadccDriver)
add_executable(offloadcc)
target_link_libraries(offloadcc PRIVATE offloadccMain offloadccDriver)

set(shared offloadcc)
if(OFFLOADCC_STATIC_CLANG)
  llvm_map_components_to_libnames(llvmArchives ${LLVM_TARGETS_TO_BUILD}
    coverage dtlto frontenddriver frontendhlsl lto objcopy option plugins
    textapibinaryreader windowsdriver)
  set_target_properties(LLVMExtensions PROPERTIES INTERFACE_LINK_LIBRARIES LLVMSupport)
  target_sources(offloadcc PRIVATE WithoutPolly.cpp)
  target_link_libraries(offloadcc PRIVATE ${clangArchives} ${llvmArchives})
  target_link_options(offloadcc PRIVATE -no-pie LINKER:--gc-sections,--as-needed)

  set(shared offloadcc-shared)
  add_executable(${shared})
  target_link_libraries(${shared} PRIVATE offloadccMain offloadccDriver)
  set_target_properties(${shared} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
  add_dependencies(offloadcc ${shared})
  install(TARGETS ${shared} RUNTIME DESTINATION libexec)
endif()
target_link_libraries(${shared} PRIVATE offloadccSharedClang)
set_target_properties(offloadcc ${shared} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

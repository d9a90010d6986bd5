# Adds the runtime as an object library. The tests build it with sanitizers too.
# As one translation unit it builds several times as fast, and a launch is
# inlined across files.
function(offloadcc_runtime_objects name)
  set(root ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  file(GLOB sources CONFIGURE_DEPENDS ${root}/*/*.cpp)
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} PUBLIC ${root} ${root}/include)
  target_compile_definitions(${name} PRIVATE
    OFFLOADCC_VERSION="${PROJECT_VERSION}")
  # Keeps fmt from linking in the C++ locales.
  target_compile_definitions(${name} PUBLIC "FMT_STATIC_THOUSANDS_SEPARATOR=','")
  target_compile_options(${name} PRIVATE
    -fno-semantic-interposition -ffunction-sections -fdata-sections)
  target_link_libraries(${name} PUBLIC
    fmt::fmt-header-only Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

offloadcc_runtime_objects(offloadccRuntimeObjects)

# Gives editors and clang-tidy a command for each file.
offloadcc_runtime_objects(offloadccRuntimeFiles)
set_target_properties(offloadccRuntimeFiles PROPERTIES
  UNITY_BUILD OFF EXCLUDE_FROM_ALL ON)

add_library(offloadccRuntime SHARED core/shared/Allocation.cpp)
target_link_libraries(offloadccRuntime PRIVATE offloadccRuntimeObjects)
target_include_directories(offloadccRuntime INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
# Loading libstdc++ would double a C program's start-up. The library's threads
# never end, so it must never be unloaded.
target_link_options(offloadccRuntime PRIVATE
  -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:--gc-sections,--as-needed,-Bsymbolic,-z,nodelete,-z,defs)
set_target_properties(offloadccRuntime PROPERTIES
  OUTPUT_NAME offloadcc
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# Clang's own CMake package insists on tools that we do not need installed.
find_library(CLANG_CPP clang-cpp PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
add_library(offloadccClang INTERFACE)
target_include_directories(offloadccClang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(offloadccClang INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/runtime/include)
target_compile_definitions(offloadccClang INTERFACE FMT_HEADER_ONLY)
target_link_libraries(offloadccClang INTERFACE ${CLANG_CPP} LLVM fmt::fmt-header-only)

# Adds the library offloadcc<name>, made of the sources under the folder <name>.
function(offloadcc_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "USES_AST" "" "DEPENDS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(offloadcc${name} STATIC ${sources})
  list(TRANSFORM arg_DEPENDS PREPEND offloadcc)
  target_link_libraries(offloadcc${name} PUBLIC offloadccClang ${arg_DEPENDS})
  target_include_directories(offloadcc${name} PRIVATE ${name})
  if(name STREQUAL "Directive")
    target_precompile_headers(offloadccDirective PRIVATE Precompiled.h)
  elseif(arg_USES_AST)
    target_precompile_headers(offloadcc${name} REUSE_FROM offloadccDirective)
  endif()
endfunction()

offloadcc_library(Support)
offloadcc_library(Source DEPENDS Support)
offloadcc_library(Directive DEPENDS Source)
offloadcc_library(Analysis USES_AST DEPENDS Directive)
offloadcc_library(Frontend USES_AST DEPENDS Analysis)
offloadcc_library(Plan USES_AST DEPENDS Analysis)
offloadcc_library(Lint USES_AST DEPENDS Plan)
offloadcc_library(Lower USES_AST DEPENDS Plan)
offloadcc_library(Icc USES_AST DEPENDS Frontend Lower)
offloadcc_library(Migrate USES_AST DEPENDS Frontend Lint)
offloadcc_library(Translate USES_AST DEPENDS Icc Lint Migrate)

offloadcc_library(Check)
offloadcc_library(Image DEPENDS Check Support)
add_subdirectory(../runtime/cuda/library GpuLibrary)
file(GLOB gpuSources CONFIGURE_DEPENDS Image/Gpu/*.cpp)
set_source_files_properties(${gpuSources} PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(offloadccImage PRIVATE offloadccGpuLibrary)
find_library(LLD_ELF lldELF PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(LLD_COMMON lldCommon PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
target_link_libraries(offloadccImage PRIVATE ${LLD_ELF} ${LLD_COMMON} z zstd)

if(OFFLOADCC_FORTRAN)
  if(NOT EXISTS ${LLVM_LIBRARY_DIR}/libflangFrontend.a)
    message(FATAL_ERROR "offloadfc needs flang's libraries. Install them, as "
      "tools/setup does, or configure with -DOFFLOADCC_FORTRAN=OFF.")
  endif()
  offloadcc_library(Fortran DEPENDS Image)
  find_package(MLIR REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX})
  # flang's own CMake package needs Clang's.
  set(flangLibraries flangFrontend FortranLower FortranSemantics FortranEvaluate
    FortranParser FortranDecimal FortranSupport FortranUtils flangPasses
    HLFIRTransforms HLFIRDialect FIRTransforms FIRCodeGen FIRCodeGenDialect
    FIRBuilder FIRAnalysis FIRSupport FIRDialect FIRDialectSupport CUFDialect
    CUFAttrs MIFDialect FIROpenACCSupport FIROpenACCAnalysis FIROpenACCTransforms
    FIROpenMPSupport FlangOpenMPTransforms)
  list(TRANSFORM flangLibraries REPLACE ".+" "${LLVM_LIBRARY_DIR}/lib\\0.a")
  target_link_libraries(offloadccFortran PRIVATE ${flangLibraries} MLIR quadmath)
  target_compile_definitions(offloadccFortran PRIVATE FLANG_LITTLE_ENDIAN=1)
  # MLIR's templates take long to optimise, and little is gained past this.
  target_compile_options(offloadccFortran PRIVATE -O1)
  target_precompile_headers(offloadccFortran PRIVATE Fortran/Precompiled.h)
  set_source_files_properties(Fortran/Flang.cpp Fortran/Symbols.cpp PROPERTIES
    COMPILE_OPTIONS "-std=gnu++17;-O0" SKIP_PRECOMPILE_HEADERS ON)
endif()

offloadcc_library(Driver USES_AST DEPENDS Image Translate)
target_link_libraries(offloadccDriver INTERFACE $<LINK_ONLY:Threads::Threads>)
set_source_files_properties(Support/Installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "OFFLOADCC_CLANG=\"${OFFLOADCC_CLANG}\";OFFLOADCC_LIBOMP=\"${OFFLOADCC_LIBOMP}\";OFFLOADCC_VERSION=\"${PROJECT_VERSION}\"")

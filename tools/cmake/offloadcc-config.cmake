# find_package(offloadcc), for a project that builds with another compiler.
get_filename_component(offloadcc_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(offloadcc_PREFIX "${offloadcc_PREFIX}" CACHE INTERNAL "Where offloadcc is")

#   offloadcc_enable(TARGET [DEVICES cpu,cuda])
#
# Compiles the target's C and C++ with offloadcc. The project's compiler still
# links it, through offloadcc's stand-in for the linker, and so also whatever
# takes in its objects.
function(offloadcc_enable target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" DEVICES "")
  set_target_properties(${target} PROPERTIES
    C_COMPILER_LAUNCHER "${offloadcc_PREFIX}/bin/offloadcc;--instead-of"
    CXX_COMPILER_LAUNCHER "${offloadcc_PREFIX}/bin/offloadc++;--instead-of"
    # One compiler's linker plug-in cannot read another's objects.
    INTERPROCEDURAL_OPTIMIZATION OFF)

  get_target_property(type ${target} TYPE)
  set(scope PRIVATE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set(scope INTERFACE)
  endif()
  target_link_options(${target} ${scope} "-B${offloadcc_PREFIX}/lib/offloadcc/ld/")
  if(arg_DEVICES)
    target_link_options(${target} ${scope} "SHELL:-Xlinker --devices=${arg_DEVICES}")
  endif()
endfunction()

#   offloadcc_add_lint(NAME TARGETS target... [OPTIONS option...])
#
# Adds the target NAME, which runs `offloadcc --lint` on the targets' sources,
# with the flags that they are built with.
function(offloadcc_add_lint name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TARGETS;OPTIONS")
  set(files)
  foreach(target IN LISTS arg_TARGETS)
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.(c|C|cc|cpp|cxx|c\\+\\+|[fF]|[fF](90|95|03|08))$")
    foreach(source IN LISTS sources)
      get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
      list(APPEND files "${source}")
    endforeach()
  endforeach()
  add_custom_target(${name} VERBATIM USES_TERMINAL
    COMMAND "${offloadcc_PREFIX}/bin/offloadcc" --lint -p "${CMAKE_BINARY_DIR}"
      ${arg_OPTIONS} ${files})
endfunction()

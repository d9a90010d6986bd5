# The build folder is laid out as an installed prefix is.
set(private lib/offloadcc)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/${private})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include
  ${PROJECT_BINARY_DIR}/${private}/include SYMBOLIC)
file(CREATE_LINK offloadcc ${PROJECT_BINARY_DIR}/bin/offloadc++ SYMBOLIC)

add_library(offloadccLinkMarker STATIC offloadcc/LinkMarker.c)
set_target_properties(offloadccLinkMarker PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${private}
  OUTPUT_NAME link-marker PREFIX "" POSITION_INDEPENDENT_CODE ON)

add_executable(offloadcc offloadcc/Main.cpp)
target_link_libraries(offloadcc PRIVATE offloadccDriver)
add_dependencies(offloadcc offloadccLinkMarker)

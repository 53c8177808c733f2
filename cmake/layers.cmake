# archgrid_layer(FOLDER [USES layer...] [LINKS library...]) makes the library archgrid_FOLDER.
# The build fails if the folder includes a header from a layer that USES does not name.
function(archgrid_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")

  set(forbidden core client process agent server cli witness tests)
  list(REMOVE_ITEM forbidden ${folder} ${layer_USES})
  list(JOIN forbidden "|" forbidden)
  add_custom_command(
    OUTPUT ${folder}.layering
    COMMAND sh -c "! grep -rnE '^#include \"(${forbidden})/' ${PROJECT_SOURCE_DIR}/${folder}"
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}.layering
    DEPENDS ${sources}
    COMMENT "Checking which layers ${folder}/ includes"
    VERBATIM)

  add_library(archgrid_${folder} STATIC ${sources} ${folder}.layering)
  set_target_properties(archgrid_${folder} PROPERTIES LINKER_LANGUAGE CXX)
  list(TRANSFORM layer_USES PREPEND archgrid_)
  target_include_directories(archgrid_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(archgrid_${folder} PUBLIC ${layer_USES} ${layer_LINKS})
endfunction()

# archgrid_layer(FOLDER [USES layer...] [PARTS subfolder...] [LINKS library...]) makes the library archgrid_FOLDER.
# PARTS lists its subfolders from the bottom up. The build fails if a file includes a header of a later part, or of a
# layer that USES does not name.
function(archgrid_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PARTS;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*.cpp ${folder}/*.hpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")

  set(check ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake)
  add_custom_command(
    OUTPUT ${folder}.layering
    COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR} -D LAYER=${folder} "-DUSES=${layer_USES}"
            "-DPARTS=${layer_PARTS}" -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}.layering
    DEPENDS ${sources} ${check}
    COMMENT "Checking what ${folder}/ includes"
    VERBATIM)
  add_custom_target(${folder}_layering DEPENDS ${folder}.layering)

  # Three neighbouring parts are compiled as one unit, since parsing the same headers for each small file would take
  # most of the build. So private names must differ within a layer. The preset `dev` compiles each file alone.
  foreach(source IN LISTS sources)
    string(REGEX MATCH "^${folder}/([^/]+)/" subfolder ${source})
    list(FIND layer_PARTS "${CMAKE_MATCH_1}" level)
    if(level EQUAL -1)
      list(LENGTH layer_PARTS level)
    endif()
    math(EXPR unit "${level} / 3")
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${folder}_${unit})
  endforeach()

  add_library(archgrid_${folder} STATIC ${sources})
  add_dependencies(archgrid_${folder} ${folder}_layering)
  set_target_properties(archgrid_${folder} PROPERTIES
    LINKER_LANGUAGE CXX UNITY_BUILD ${ARCHGRID_UNITY} UNITY_BUILD_MODE GROUP)
  list(TRANSFORM layer_USES PREPEND archgrid_)
  target_include_directories(archgrid_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(archgrid_${folder} PUBLIC ${layer_USES} ${layer_LINKS})
endfunction()

# archgrid_embed(TARGET LIBRARIES target... FOLDERS folder...) puts those built libraries, under their file names, and
# every file under the folders into a static library; see core/base/embedded.hpp.
function(archgrid_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 embed "" "" "LIBRARIES;FOLDERS")
  list(TRANSFORM embed_FOLDERS APPEND "/*" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
  list(FILTER files EXCLUDE REGEX "/build/|/\\.")
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
  foreach(library IN LISTS embed_LIBRARIES)
    get_target_property(folder ${library} BINARY_DIR)
    get_target_property(name ${library} OUTPUT_NAME)
    list(APPEND files ${name}.so)
    list(APPEND paths ${folder}/${name}.so)
  endforeach()

  set(index 0)
  foreach(file path IN ZIP_LISTS files paths)
    math(EXPR index "${index} + 1")
    set(name archgrid_file_${index})
    string(APPEND contents
      "asm(R\"(.pushsection .rodata\n${name}: .incbin \"${path}\"\n${name}_end: .popsection)\");\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${name}[], ${name}_end[];\n")
    string(APPEND table "    {\"${file}\", {${name}, ${name}_end}},\n")
  endforeach()

  set(source ${PROJECT_BINARY_DIR}/embedded_files.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "core/base/embedded.hpp"
@contents@
const archgrid::EmbeddedFiles& archgrid::embedded_files() {
  static const EmbeddedFiles files{
@table@  };
  return files;
}
]])
  set_property(SOURCE ${source} PROPERTY OBJECT_DEPENDS ${paths})
  add_library(${target} STATIC ${source})
  add_dependencies(${target} ${embed_LIBRARIES})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # A compiler cache cannot see the files behind .incbin.
  set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "")
endfunction()

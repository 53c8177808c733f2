# Warnings, sanitizers, and the optional tools that make builds quicker.
option(ARCHGRID_WERROR "Treat warnings as errors" OFF)
option(ARCHGRID_UNITY "Compile each subfolder as one unit" ON)
set(ARCHGRID_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC 12 warns falsely about "text" + std::string
endif()
if(ARCHGRID_WERROR)
  add_compile_options(-Werror)
endif()

if(ARCHGRID_SANITIZE)
  add_compile_options(-fsanitize=${ARCHGRID_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -Wno-tsan)
  add_link_options(-fsanitize=${ARCHGRID_SANITIZE})
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -no-pie") # relocating the sanitizers' tables doubles the time of each start
else()
  add_link_options(-static-libstdc++ -static-libgcc)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let checkouts in different folders share the cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD AND NOT ARCHGRID_PORTABLE)
  add_link_options(-fuse-ld=mold)
endif()

# The portable build links all of these statically. With the system's compiler, libcurl and OpenSSL are shared.
find_package(Threads REQUIRED)
find_package(CURL REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)

function(archgrid_static_libraries target)
  foreach(name IN LISTS ARGN)
    find_library(STATIC_${name} lib${name}.a REQUIRED)
    target_link_libraries(${target} INTERFACE ${STATIC_${name}})
  endforeach()
endfunction()

add_library(archgrid_core_dependencies INTERFACE)
archgrid_static_libraries(archgrid_core_dependencies boost_url yaml-cpp pugixml re2 archive nettle lzma bz2 z zstd lz4)
target_link_libraries(archgrid_core_dependencies INTERFACE Boost::headers OpenSSL::Crypto Threads::Threads)

add_library(archgrid_server_dependencies INTERFACE)
archgrid_static_libraries(archgrid_server_dependencies SQLiteCpp sqlite3)
target_link_libraries(archgrid_server_dependencies INTERFACE OpenSSL::SSL)

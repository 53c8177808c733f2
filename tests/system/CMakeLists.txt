add_library(jumping_clock MODULE recovery/jumping_clock.cpp)
add_library(nfs_locks MODULE machines/nfs_locks.cpp)
foreach(preload jumping_clock nfs_locks)
  target_compile_options(${preload} PRIVATE -fno-sanitize=all)
  target_link_options(${preload} PRIVATE -fno-sanitize=all)
endforeach()

# Each is an archgrid in which a file's functions replace the weak ones of a safeguard. The chaos test must catch it.
foreach(mutant without_spool without_lease_check)
  add_executable(${mutant} ${PROJECT_SOURCE_DIR}/cli/main.cpp chaos/${mutant}.cpp)
  target_link_libraries(${mutant} PRIVATE archgrid_cli)
endforeach()

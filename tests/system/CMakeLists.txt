add_library(jumping_clock MODULE recovery/jumping_clock.cpp)
target_compile_options(jumping_clock PRIVATE -fno-sanitize=all)
target_link_options(jumping_clock PRIVATE -fno-sanitize=all)

# Each is an archgrid in which a file's functions replace the weak ones of a safeguard. The chaos test must catch it.
foreach(mutant without_spool without_lease_check)
  add_executable(${mutant} ${PROJECT_SOURCE_DIR}/cli/main.cpp chaos/${mutant}.cpp)
  target_link_libraries(${mutant} PRIVATE archgrid_cli)
endforeach()

find_package(GTest REQUIRED)
include(GoogleTest)

# Tests gain nothing from optimisation, and it triples their compile time.
add_compile_options(-O0)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(stand_in_driver|fixtures|fuzz|system)/")
add_executable(archgrid_tests ${sources})
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME unit)
  set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${unit})
endforeach()
set_target_properties(archgrid_tests PROPERTIES UNITY_BUILD ${ARCHGRID_UNITY} UNITY_BUILD_MODE GROUP)
target_link_libraries(archgrid_tests PRIVATE archgrid_cli GTest::gmock GTest::gtest_main)
add_subdirectory(fuzz)
add_subdirectory(stand_in_driver)
add_subdirectory(system)
add_dependencies(archgrid_tests archgrid stand_in_driver)
set_property(SOURCE support/locations.cpp PROPERTY COMPILE_DEFINITIONS
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
gtest_discover_tests(archgrid_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 900)

# One test for each folder of system/. scripts/test makes this Python.
file(GLOB suites CONFIGURE_DEPENDS system/*/test_*.py)
list(TRANSFORM suites REPLACE ".*/([^/]+)/[^/]+$" "\\1")
list(REMOVE_DUPLICATES suites)
foreach(suite IN LISTS suites)
  add_test(NAME System.${suite}
    COMMAND ${PROJECT_SOURCE_DIR}/build/python/bin/pytest -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/system/${suite})
  set_tests_properties(System.${suite} PROPERTIES TIMEOUT 1800 COST 100 ENVIRONMENT ARCHGRID_BUILD=${PROJECT_BINARY_DIR})
endforeach()

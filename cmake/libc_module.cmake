# archgrid_libc_module(TARGET NAME) builds a module as NAME.so, for other people's processes: with no C++ runtime and
# no sanitizer.
function(archgrid_libc_module target name)
  target_compile_options(${target} PRIVATE
    -O2 -fno-sanitize=all -fno-exceptions -fno-rtti -fno-threadsafe-statics -U_GLIBCXX_ASSERTIONS)
  target_link_options(${target} PRIVATE -fno-sanitize=all -nodefaultlibs -s LINKER:-z,defs,-z,nodelete)
  target_link_libraries(${target} PRIVATE c gcc)  # static; aarch64 has its atomics there
  set_target_properties(${target} PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON PREFIX "" OUTPUT_NAME ${name})
endfunction()

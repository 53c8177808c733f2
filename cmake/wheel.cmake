# CPack runs this to make a wheel, which holds the one program. pip before 20.3 knows only its second platform tag.
set(name archgrid-${CPACK_PACKAGE_VERSION})
set(folder ${CPACK_TOPLEVEL_DIRECTORY}/wheel)
file(COPY ${CPACK_TEMPORARY_DIRECTORY}/bin/archgrid DESTINATION ${folder}/${name}.data/scripts)
file(WRITE ${folder}/${name}.dist-info/METADATA "Metadata-Version: 2.1
Name: archgrid
Version: ${CPACK_PACKAGE_VERSION}
Summary: ${CPACK_PACKAGE_DESCRIPTION_SUMMARY}
")
file(WRITE ${folder}/${name}.dist-info/WHEEL "Wheel-Version: 1.0
Generator: cpack
Root-Is-Purelib: false
Tag: py3-none-manylinux_2_28_${CPACK_RPM_PACKAGE_ARCHITECTURE}
Tag: py3-none-linux_${CPACK_RPM_PACKAGE_ARCHITECTURE}
")
execute_process(COMMAND /usr/bin/python3 -m wheel pack --dest-dir ${CPACK_TOPLEVEL_DIRECTORY} ${folder}
  COMMAND_ERROR_IS_FATAL ANY)
file(GLOB CPACK_EXTERNAL_BUILT_PACKAGES ${CPACK_TOPLEVEL_DIRECTORY}/*.whl)

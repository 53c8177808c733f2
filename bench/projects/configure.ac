AC_INIT([kernels], [1])
AM_INIT_AUTOMAKE([foreign subdir-objects])
AC_PROG_CXX
AC_PATH_PROG([NVCC], [nvcc])
AC_LANG([C++])
AC_CHECK_HEADER([gtest/gtest.h], [], [AC_MSG_ERROR([GoogleTest is missing])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT

"""Builds the host code as an extension, after compiling the kernels as such packages do."""

import os
import subprocess
from pathlib import Path

from setuptools import Extension, setup  # type: ignore[import-untyped]

CUDA = os.environ["CUDA_HOME"]
NVCC = [f"{CUDA}/bin/nvcc", *os.environ["ARCHGRID_GENCODE"].split(), "-Xcompiler=-fPIC"]


def compile_kernels() -> list[str]:
    objects = {f"{source}.o": source for source in sorted(Path().glob("*/*.cu"))}
    if not Path("kernels.o").exists():  # pip runs this file more than once
        for name, source in objects.items():
            subprocess.check_call([*NVCC, "-I.", "-std=c++17", "-O3", "--extended-lambda", "-dc", source, "-o", name])
        subprocess.check_call([*NVCC, "-dlink", *objects, "-o", "kernels.o"])
    return [*objects, "kernels.o"]


extension = Extension(
    "kernels",
    sorted(str(source) for source in Path().glob("*/*.cpp")),
    include_dirs=[".", f"{CUDA}/include"],
    extra_compile_args=["-std=c++20", "-O0", "-g0"],
    extra_objects=compile_kernels(),
    libraries=["cudart_static", "cudadevrt"],
)
setup(name="kernels", version="1", packages=[], ext_modules=[extension])

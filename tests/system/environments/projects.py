"""A small CUDA project, and what the tests of this folder ask of its runs."""

import subprocess

from lab import pinned_toolkits

FILES = {
    "k.cu": "__global__ void k() {}\nint main() {}\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.24)\nproject(k CXX CUDA)\nadd_executable(k k.cu)\n",
    "Makefile": "k: k.cu\n\tnvcc -ccbin g++ $(ARCHGRID_GENCODE) -c k.cu\n",
}
BUILD_OBJECT = "nvcc $ARCHGRID_GENCODE -c k.cu"
SYSTEM_GCC = subprocess.check_output(["/usr/bin/g++", "-dumpfullversion"], text=True).strip()
SYSTEM_GCC_NAME = "gcc-" + SYSTEM_GCC.split(".")[0]


def cells_of(lab, axes, *options, **keys):
    """Of a local run that builds one object for sm_89, unless the keys say otherwise."""
    matrix = {"version": 2, "matrix": {"arch": ["sm_89"]} | axes, "build": BUILD_OBJECT} | keys
    return lab.run_locally(matrix, FILES, *options)["cells"]


def only_cell(lab, *options, **keys):
    [cell] = lab.run_locally({"version": 2} | keys, None, *options)["cells"]
    return cell


def is_running(mark):
    return subprocess.run(["pgrep", "--full", f"^{mark}"], capture_output=True).returncode == 0


def load_toolkit(index):
    """What a site's module does."""
    return f"export PATH={pinned_toolkits()[index]}/bin:$PATH"

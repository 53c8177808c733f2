"""`inspect` on libcublasLt."""

from pathlib import Path

from ratio import Row, seconds_of
from service import Bench, output_of
from toolkits import find_toolkit


def measure(bench: Bench, rounds: int = 5) -> list[Row]:
    toolkit = find_toolkit(bench.program, "13")
    library = next(path for folder in toolkit["library_folders"] for path in Path(folder).glob("libcublasLt.so.*"))
    # Not every packaging of CUDA has it.
    nvccs = (toolkit["nvcc"], find_toolkit(bench.program, "12.8")["nvcc"])
    cuobjdump = next(path for nvcc in nvccs if (path := Path(nvcc).with_name("cuobjdump")).exists())
    row = Row(f"inspect {library.name}", "cuobjdump -lelf -lptx", " s", most_ratio=0.1)
    for _ in range(rounds):
        baseline = seconds_of(lambda: output_of(cuobjdump, "-lelf", "-lptx", library))  # also reads it into memory
        row.add(seconds_of(lambda: output_of(bench.program, "inspect", library, "--gpu", "sm_90", "--json")), baseline)
    return [row]

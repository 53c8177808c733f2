"""Only for a real card, so scripts/test-gpu names this file."""

import sys

import pytest

PROGRAMS = {
    "torch": "import torch\nx = torch.ones(64, 64, device='cuda')\nassert (x @ x).sum().item() == 64**3",
    "triton": """import torch, triton, triton.language as tl
@triton.jit
def fill(out):
    tl.store(out + tl.arange(0, 16), 1.0)
x = torch.empty(16, device='cuda')
fill[(1,)](x)
assert x.cpu().sum() == 16""",
    "cupy": "import cupy\nassert cupy.arange(9).sum() == 36",
    "jax": "import jax.numpy as jnp\nassert (jnp.ones((9, 9)) @ jnp.ones(9)).sum() == 81",
    "profiler": """import torch
x = torch.ones(64, 64, device='cuda')
with torch.profiler.profile() as profile:
    (x @ x).sum().item()
assert any(event.device_type.name == 'CUDA' for event in profile.events())""",
}


def run(host, program, command="program.py"):
    matrix = host.matrix_for(f"{sys.executable} {command}", program=None)
    return host.run_locally(matrix, {"program.py": program})["cells"][0]


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_passes_as_witnessed_with_no_warning(host, name):
    cell = run(host, PROGRAMS[name])
    assert (cell["state"], cell["warnings"], cell["gpu_work"]["witnessed"]) == ("passed", [], True)
    assert cell["gpu_work"]["launches"] > 0 and bool(cell["gpu_work"]["reason"]) == (name == "profiler")


def test_a_suite_that_dislikes_the_card_and_takes_the_cpu_fails(host):
    program = """import torch
device = 'cuda' if torch.cuda.get_device_capability() == (1, 0) else 'cpu'
def test_sum():
    assert torch.ones(4, device=device).sum() == 4"""
    cell = run(host, program, "-m pytest program.py")
    assert (cell["state"], cell["cause"]) == ("failed", "gpu-not-used")


@pytest.mark.parametrize("tool", ["ncu", "compute-sanitizer"])
def test_nvidias_own_tools_still_work(host, tool):
    cell = host.witness(f"{tool} ./traps allocate fill")
    assert (cell["state"], cell["gpu_work"]["witnessed"]) == ("passed", False)


def test_sanitize_passes_as_not_witnessed(host):
    cell = host.witness("./traps allocate fill", sanitize="memcheck")
    assert (cell["state"], cell["gpu_work"]["reason"]) == ("passed", "compute-sanitizer takes the witness's place")

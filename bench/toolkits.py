"""The CUDA toolkits that archgrid would choose, for baselines that use them without it."""

import json
from pathlib import Path
from typing import Any

from service import output_of


def find_toolkit(program: Path, version: str, *options: str) -> Any:
    return json.loads(output_of(program, "toolkit", "install", version, "--if-missing", "--json", *options))["toolkit"]

"""What a process has used, and how to make a server do a page's work again."""

import uuid
from pathlib import Path


def cpu_seconds(process_id: int) -> float:
    """Of the threads that it still has."""
    tasks = Path(f"/proc/{process_id}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def peak_mb(process_id: int) -> float:
    status = Path(f"/proc/{process_id}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def uncached(path: str) -> str:
    """The same page, at an address whose answer the server has not kept."""
    return f"{path}{'&' if '?' in path else '?'}fetch={uuid.uuid4().hex}"

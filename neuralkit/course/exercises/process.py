"""Running a student's file in a process of its own, and reading back what it gave.

Loading Python and NumPy costs far more than most exercises do. So a starter loads them once, and on
Linux forks a copy of itself for each exercise. It runs no student's code itself, so nothing passes
from one exercise to the next. Elsewhere forking is absent or unsafe, and it starts Python anew.
"""

import atexit
import gc
import json
import math
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from contextvars import copy_context
from importlib import import_module
from multiprocessing import connection, get_context
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any, TypeVar

from neuralkit import HOMES
from neuralkit.course.exercises.running import Code, Record, Run
from neuralkit.course.exercises.task import Limits, Task, decode
from neuralkit.course.workers import MAX_PROCESSES, WORKER_ENVIRONMENT, cores

MAX_RECORD_BYTES = 20_000_000
KEPT_OUTPUT_BYTES = 20_000
FORKING = sys.platform == "linux"
_ENVIRONMENT = WORKER_ENVIRONMENT | {
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONBREAKPOINT": "0",
    "PYTHONWARNINGS": "ignore",
    "COLUMNS": "76",
}
_SERVE = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import serve; serve()"
_idle: list[Any] = []  # the starters' processes, each of which serves one thread at a time
_cancelled = threading.Event()

Item = TypeVar("Item")
Result = TypeVar("Result")


def run(task: Task, file: Path, source: Code, *, persisting: bool = True) -> Run:
    """Run the source as `file`, in its folder. What has to be stopped costs only its process."""
    job = Run(task, file, source, persisting=persisting)
    while not job.is_over:
        with tempfile.TemporaryDirectory(prefix="neuralkit-", ignore_cleanup_errors=True) as folder:
            _go_on(job, task.limits, Path(folder))
    return job


def run_among(files: dict[str, bytes], task: Task, name: str, source: Code) -> Run:
    """Run the source under this name, in a fresh folder that holds only these files."""
    with tempfile.TemporaryDirectory(prefix="neuralkit-", ignore_cleanup_errors=True) as scratch:
        (home := Path(scratch, "work")).mkdir()
        for path, data in files.items():
            with suppress(OSError):  # a name that this system cannot hold
                (home / path).parent.mkdir(parents=True, exist_ok=True)
                (home / path).write_bytes(data)
        return run(task, home / name, source)


def _go_on(job: Run, limits: Limits, scratch: Path) -> None:
    """Add the records and the output of one more process."""
    stopped = _ask_starter(job, limits, scratch, limits.clock_seconds, FORKING)
    with (scratch / "output").open("rb") as output:
        job.output = output.read(KEPT_OUTPUT_BYTES).decode(errors="replace").replace("\r\n", "\n")
    if not (scratch / "records").exists():
        raise OSError(f"Cannot start Python to run an exercise: {job.output}")
    for record in [*_read_records(scratch / "records"), {"stopped": stopped}]:
        if job.is_over or "stopped" in job.add(record):
            break


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Return each item's result. After Ctrl-C or an error, no student's process is left running."""
    # One to spare keeps the cores busy while a student's code sleeps.
    pool = ThreadPoolExecutor(min(cores() + 1, MAX_PROCESSES))
    try:
        # Each takes the current language along to its thread.
        started = [pool.submit(copy_context().run, work, item) for item in items]
        return [one.result() for one in started]
    finally:
        _cancelled.set()
        pool.shutdown(cancel_futures=True)
        _cancelled.clear()


def _ask_starter(*arguments: Any) -> str:
    """Return what `_supervise` does for these arguments, in a starter."""
    try:
        starter = _idle.pop()
    except IndexError:
        line = [sys.executable, "-B", "-P", "-c", _SERVE, str(Path(__file__).parents[3])]
        environment = os.environ | _ENVIRONMENT
        starter = Popen(line, stdin=PIPE, stdout=PIPE, env=environment, start_new_session=True)
    with suppress(BrokenPipeError), ExitStack() as unless_it_replies:
        unless_it_replies.enter_context(starter)  # which closes its pipes, and so ends the job
        pickle.dump(arguments, starter.stdin)
        starter.stdin.flush()
        for reply in starter.stdout:
            if _cancelled.is_set():
                raise KeyboardInterrupt
            if stopped := str(reply.strip(), "ascii"):
                unless_it_replies.pop_all()
                _idle.append(starter)
                return stopped
    raise OSError("The Python that starts the exercises has stopped.")


@atexit.register
def _dismiss() -> None:
    while _idle:
        _idle.pop().communicate()  # closes its input, at which it ends


def _read_records(path: Path) -> list[Record]:
    """Return the records up to the first that is cut short or is not one."""
    records = []
    with suppress(OSError, ValueError, TypeError, RecursionError), path.open("rb") as file:
        for line in file.read(MAX_RECORD_BYTES).splitlines():
            record = dict(json.loads(line))
            decode(record.get("value"))
            records.append(record)
    return records


def serve() -> None:
    """Be a starter: supervise each job that comes, and reply with a line."""
    for name in ("numpy.random", *(f"neuralkit.{home}" for home in ["datasets", *HOMES])):
        import_module(name)  # once, for every copy
    gc.freeze()  # so that the copies share this memory instead of sweeping through it
    with suppress(EOFError, OSError):  # the grader is done, or gone
        while True:
            os.write(1, _supervise(*pickle.load(sys.stdin.buffer)).encode() + b"\n")


def _supervise(job: Run, limits: Limits, scratch: Path, seconds: float, forking: bool) -> str:
    """Have the job done, and end all that it started. Return why it may be unfinished."""
    (scratch / "output").touch()
    context: Any = get_context("fork" if forking else "spawn")
    (process := context.Process(target=do_job, args=(job, limits, scratch))).start()
    deadline = time.monotonic() + seconds
    try:
        while not connection.wait([process.sentinel], 0.03) and process.is_alive():
            os.write(1, b"\n")  # an empty reply, which fails if the grader has stopped waiting
            if time.monotonic() > deadline:
                return "clock"
            if (scratch / "output").stat().st_size > limits.output_mb * 1e6:
                return "output"
    finally:
        process.kill()
        if sys.platform != "win32":  # where its job object sees to the rest
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.join()
    return "time" if sys.platform != "win32" and process.exitcode == -signal.SIGXCPU else "ended"


# The rest runs in the student's process, which limits itself and writes its records as JSON.


def do_job(job: Run, limits: Limits, scratch: Path) -> None:
    """Do the job, and leave its output and its records in the scratch folder."""
    output = os.open(scratch / "output", os.O_WRONLY | os.O_APPEND)
    for number, file in enumerate([os.open(os.devnull, os.O_RDONLY), output, output]):
        os.dup2(file, number)
    records = (scratch / "records").open("w", encoding="utf-8")
    owner, memory = os.getpid(), limits.memory_mb * 2**20

    def write(record: Record) -> None:
        if os.getpid() != owner:  # the student's code forked
            os._exit(0)
        try:
            line = json.dumps(record)
        except ValueError:  # a whole number with thousands of digits
            line = json.dumps({"value": {"foreign": "int"}})
        records.write(line + "\n")
        records.flush()

    def stop(reason: str) -> None:
        write({"stopped": reason})
        os._exit(0)

    _ask_system(limits.seconds, memory)
    threading.Thread(target=_watch, args=(limits.seconds, memory, stop), daemon=True).start()
    sys.argv = [job.file]
    for record in job.going_on():
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream and not stream.closed:
                stream.flush()
        # Measured here too, so that which call is blamed does not depend on when it is noticed.
        if (scratch / "output").stat().st_size > limits.output_mb * 1e6:
            stop("output")
        write(record)
    os._exit(0)  # waits for no thread that the student's code left running


def _watch(seconds: float, memory: int, stop: Callable[[str], None]) -> None:
    # These are taken now, before a student's code can replace them.
    sleep, used, parent = time.sleep, time.process_time, os.getppid()
    while True:
        sleep(0.1)
        if used() > seconds:
            stop("time")
        # macOS ignores RLIMIT_AS.
        if sys.platform == "darwin" and resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > memory:
            stop("MemoryError")
        if sys.platform != "win32" and os.getppid() != parent:  # the starter is gone
            os.killpg(0, signal.SIGKILL)


if sys.platform == "win32":

    def _ask_system(seconds: float, memory: int) -> None:
        """Join a job object, which caps memory and ends this process's children along with it."""
        import ctypes
        import struct

        job_memory, kill_on_close, extended_limits = 0x200, 0x2000, 9
        flags = job_memory | kill_on_close
        limits = struct.pack("qqINNINII6Q4N", 0, 0, flags, *[0] * 13, memory, 0, 0)
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job, extended_limits, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # -1 is this process

else:
    import resource

    MAX_FILE_BYTES = 200 * 2**20

    def _ask_system(seconds: float, memory: int) -> None:
        os.setsid()  # so that all that it starts can be ended along with it
        # The system's time limit is for one long operation, during which no thread can watch.
        for kind, soft, hard in [
            (resource.RLIMIT_CPU, math.ceil(seconds) + 1, math.ceil(seconds) + 2),
            (resource.RLIMIT_AS, memory, memory),
            (resource.RLIMIT_FSIZE, MAX_FILE_BYTES, MAX_FILE_BYTES),
            (resource.RLIMIT_CORE, 0, 0),
        ]:
            with suppress(ValueError, OSError):  # a lower limit may be in force already
                resource.setrlimit(kind, (soft, hard))

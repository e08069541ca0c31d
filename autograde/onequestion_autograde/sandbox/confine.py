"""Confinement on Linux: Landlock for files, seccomp for the rest, and resource limits."""

import ctypes
import os
import pkgutil
import resource
import signal
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs

import onequestion
from onequestion.paths import SOLUTIONS

from .job import FILE_SIZE, MEMORY, OPEN_FILES

SYSTEM = [
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/fonts", "/usr/share/zoneinfo"),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"),
]
READ = AccessFs.READ_FILE | AccessFs.READ_DIR
WRITE = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2
CAPABILITY_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_libc.capset.argtypes = [ctypes.c_void_p] * 2
_NO_CAPABILITIES = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3), (ctypes.c_uint32 * 6)()


class _Filter(ctypes.Structure):
    _fields_ = (("instructions", ctypes.c_ushort), ("program", ctypes.c_char_p))


class Confinement:
    """Rules that the warm process makes once, and each of its forks applies to itself."""

    def __init__(self, scratch: Path, hidden: list[Path]) -> None:
        from . import syscalls  # fails where libseccomp is missing

        program = syscalls.program()
        self._filter = _Filter(len(program) // 8, program)
        self.prepare_files(scratch, hidden)

    def prepare_files(self, scratch: Path, hidden: list[Path]) -> None:
        self._handled = get_supported_fs(landlock.get_abi_version())
        self._ruleset = landlock.create_ruleset(landlock.RulesetAttr(self._handled))
        for root in _libraries():
            if root in hidden:
                raise ValueError(f"{root} holds both Python's libraries and the class's files")
            for path in _without(root, hidden):
                self._allow(path, AccessFs.READ_DIR)
            for path in _without(root, [*hidden, SOLUTIONS.resolve()]):
                self._allow(path, AccessFs.READ_FILE)
        self._allow(Path(os.devnull), READ | WRITE)
        # No links, so what is left behind can be removed without following one.
        files = AccessFs.MAKE_REG | AccessFs.REMOVE_FILE | AccessFs.REFER
        self._allow(scratch, READ | WRITE | files | AccessFs.MAKE_DIR | AccessFs.REMOVE_DIR)

    def _allow(self, path: Path, access: AccessFs) -> None:
        if not path.is_dir():
            access &= ~AccessFs.READ_DIR
        if access:
            descriptor = os.open(path, os.O_PATH)
            rule = landlock.PathBeneathAttr(access & self._handled, descriptor)
            landlock.add_rule(self._ruleset, rule)
            os.close(descriptor)

    def restrict_files(self) -> None:
        landlock.restrict_self(self._ruleset, None)

    def apply(self) -> None:
        """Confine this process for good. It must have only one thread."""
        _check(_libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        self.restrict_files()
        # Root gives up every capability, and with them the power to override the rest.
        _check(_libc.capset(*_NO_CAPABILITIES))
        _check(
            _libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self._filter), 0, 0)
        )


def limit() -> None:
    """Cap this process's memory and files, and have it die with its parent."""
    _check(_libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))
    statm = os.open("/proc/self/statm", os.O_RDONLY)  # a file object would cost each fork more
    pages = int(os.read(statm, 100).split()[0])
    os.close(statm)
    for kind, value in (
        (resource.RLIMIT_AS, pages * resource.getpagesize() + MEMORY),
        (resource.RLIMIT_FSIZE, FILE_SIZE),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(kind)[1]
        if ceiling != resource.RLIM_INFINITY:
            value = min(value, ceiling)
        resource.setrlimit(kind, (value, value))


def _check(status: int) -> None:
    if status != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _libraries() -> set[Path]:
    """What an import may need. A checkout's other files and an environment's own are left out."""
    places: list[str | Path] = [
        *SYSTEM,
        sysconfig.get_path("stdlib"),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        *(entry for entry in sys.path if entry.endswith(("-packages", "lib-dynload"))),
        *onequestion.__path__,
    ]
    return {Path(place).resolve() for place in places if Path(place).exists()}


def _without(folder: Path, hidden: list[Path]) -> Iterator[Path]:
    """Paths that cover all of `folder` but what is hidden in it, as Landlock can only allow."""
    inside = [path for path in hidden if path.is_relative_to(folder)]
    if not inside:
        yield folder
    elif folder not in inside:
        # A folder above a hidden one cannot be listed later, so the import system lists it now.
        if finder := pkgutil.get_importer(str(folder)):
            finder.find_spec("_")
        for entry in folder.iterdir():
            if not entry.is_symlink():
                yield from _without(entry, inside)

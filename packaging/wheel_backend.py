"""The build backend (PEP 517) of the Python package: CMake builds, and this packs.

`python3 packaging/wheel_backend.py BUILD` packs a build that has the target klynge-python.
"""

import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

if sys.version_info < (3, 11):
    raise SystemExit("klynge needs Python 3.11 or later")
import tomllib

ROOT = Path(__file__).resolve().parent.parent
VERSION = re.findall(r'KLYNGE_VERSION "(.*)"', (ROOT / "include/klynge.h").read_text())[0]
NAME = f"klynge-{VERSION}"
TAG = "cp311-abi3-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
SOURCES = ("CMakeLists.txt LICENSE README.md cmake docs/python.md examples include packaging "
           "pyproject.toml python src web/*.*")


def metadata() -> bytes:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = ["Metadata-Version: 2.1", f"Name: {project['name']}", f"Version: {VERSION}",
             f"Summary: {project['description']}", f"License: {project['license']['text']}",
             f"Requires-Python: {project['requires-python']}",
             "Description-Content-Type: text/markdown"]
    for extra, needs in project["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {need}; extra == "{extra}"' for need in needs]
    return "\n".join([*lines, "", ""]).encode() + (ROOT / "docs/python.md").read_bytes()


def record(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def stripped(library: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["strip", "--strip-unneeded", "-o", f"{folder}/copy", library], check=True)
        return Path(folder, "copy").read_bytes()


def pack(build: Path, folder: Path) -> str:
    files = {f"klynge/{path.name}": path.read_bytes()
             for path in sorted((ROOT / "python/klynge").glob("*.*"))}
    files["klynge/_native.abi3.so"] = stripped(build / "python/klynge/_native.abi3.so")
    info = f"{NAME}.dist-info"
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = metadata()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: klynge\nRoot-Is-Purelib: false\nTag: {TAG}\n").encode()
    files[f"{info}/RECORD"] = "".join([*map(record, files, files.values()),
                                       f"{info}/RECORD,,\n"]).encode()
    name = f"{NAME}-{TAG}.whl"
    with zipfile.ZipFile(folder / name, "w") as wheel:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)  # without a time, so that one build gives one wheel
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as build:
        try:
            subprocess.run(["cmake", "-S", ROOT, "-B", build, "-DKLYNGE_PROGRAMS=OFF",
                            "-DKLYNGE_PYTHON=ON", f"-DKLYNGE_INTERPRETER={sys.executable}"],
                           check=True)
            subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count() or 1)],
                           check=True)
        except (FileNotFoundError, subprocess.CalledProcessError) as error:
            raise SystemExit(f"{error}\nklynge needs CMake, a C compiler and some libraries. On "
                             "Debian, `make python-packages` in its folder installs them.")
        return pack(Path(build), Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with (tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive,
          tempfile.NamedTemporaryFile() as info):
        for pattern in SOURCES.split():
            for path in sorted(ROOT.glob(pattern)):
                archive.add(path, f"{NAME}/{path.relative_to(ROOT)}",
                            filter=lambda entry: None if "__pycache__" in entry.name else entry)
        Path(info.name).write_bytes(metadata())
        archive.add(info.name, f"{NAME}/PKG-INFO")
    return f"{NAME}.tar.gz"


if __name__ == "__main__":
    print(Path(sys.argv[1], pack(Path(sys.argv[1]), Path(sys.argv[1]))))

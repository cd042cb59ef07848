"""Reads from a shared library's own bytes what it runs on, so that no package claims more than is true."""

from __future__ import annotations

import dataclasses
import re
import struct
import sysconfig
from pathlib import Path

ELF_PROCESSORS = {62: "x64", 183: "arm64"}
WINDOWS_PROCESSORS = {0x8664: "x64", 0xAA64: "arm64"}
MACOS_PROCESSORS = {0x1000007: "x64", 0x100000C: "arm64"}
FREEBSD, DYNAMIC_SYMBOLS, BUILD_VERSION, VERSION_MIN_MACOSX = 9, 11, 0x32, 0x24


@dataclasses.dataclass(frozen=True)
class Library:
    path: Path
    platform: str
    """As in PLATFORMS: `linux-x64`. Empty for any other kind of machine."""
    wheel_tag: str

    def named_platform(self) -> str:
        if not self.platform:
            raise ValueError(f"{self.path} is not for Linux, Windows or macOS on x86-64 or 64-bit Arm")
        return self.platform


def elf_names(image: bytes) -> bytes:
    """The names of the libraries, versions and symbols that it needs."""
    (sections,) = struct.unpack_from("<Q", image, 0x28)
    size, count = struct.unpack_from("<HH", image, 0x3A)
    headers = [struct.unpack_from("<IIQQQQI", image, sections + size * place) for place in range(count)]
    _, _, _, _, start, length, _ = next(headers[header[6]] for header in headers if header[1] == DYNAMIC_SYMBOLS)
    return image[start : start + length]


def linux_tag(image: bytes, processor: str) -> str:
    names, machine = elf_names(image), {"x64": "x86_64", "arm64": "aarch64"}[processor]
    if b"libc.so.6\0" not in names:
        return f"musllinux_1_2_{machine}"
    newest = max([17, *map(int, re.findall(rb"GLIBC_2\.(\d+)", names))])
    return f"manylinux_2_{newest}_{machine}"


def macos_tag(image: bytes, processor: str) -> str:
    place, oldest = 32, 0
    for _ in range(struct.unpack_from("<I", image, 16)[0]):
        command, size, first, second = struct.unpack_from("<IIII", image, place)
        oldest = {BUILD_VERSION: second, VERSION_MIN_MACOSX: first}.get(command, oldest)
        place += size
    major, minor = oldest >> 16, oldest >> 8 & 0xFF
    # From macOS 11 on, pip knows only whole versions.
    return f"macosx_{major}_{minor if major < 11 else 0}_{'x86_64' if processor == 'x64' else processor}"


def read_library(path: Path) -> Library:
    image = path.read_bytes()

    def number(form: str, place: int) -> int:
        return int(struct.unpack_from(form, image, place)[0])

    is_linux = image.startswith(b"\x7fELF\x02\x01") and image[7] != FREEBSD
    if is_linux and (processor := ELF_PROCESSORS.get(number("<H", 18))):
        return Library(path, f"linux-{processor}", linux_tag(image, processor))
    if image.startswith(b"MZ") and (processor := WINDOWS_PROCESSORS.get(number("<H", number("<I", 0x3C) + 4))):
        return Library(path, f"windows-{processor}", "win_amd64" if processor == "x64" else "win_arm64")
    if image.startswith(b"\xcf\xfa\xed\xfe") and (processor := MACOS_PROCESSORS.get(number("<I", 4))):
        return Library(path, f"macos-{processor}", macos_tag(image, processor))
    return Library(path, "", re.sub(r"[-.]", "_", sysconfig.get_platform()))

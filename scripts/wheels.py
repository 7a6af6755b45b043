"""Says whether the libraries have wheels for the Python that runs this, which may be an old one.

It prints "pinned" if the versions in requirements.lock have them and "older" if earlier ones do.
Otherwise it fails with the cause and the cure.
"""

import platform
import subprocess
import sys
import sysconfig

OLDEST, NEWEST = (3, 11), (3, 14)
# onnxruntime 1.23 was the last for Intel Macs and macOS 13.
NEWEST_ON_OLDER_MACS = (3, 13)
ELSEWHERE = "Run Pocketdesk on a 64-bit Linux such as Debian 12, in a container if need be."


def numbers(version):
    return tuple(int(part) for part in version.split(".")[:2])


def check_linux():
    library, version = platform.libc_ver()
    if library != "glibc":
        sys.exit("onnxruntime has no wheel for musl, the C library of Alpine. " + ELSEWHERE)
    if numbers(version) < (2, 28):
        sys.exit("onnxruntime has no wheel for a glibc older than 2.28. " + ELSEWHERE)
    if platform.machine() not in ("x86_64", "aarch64") or sys.maxsize < 2**32:
        sys.exit("onnxruntime has Linux wheels for x86-64 and 64-bit Arm alone. " + ELSEWHERE)


def is_older_mac():
    release, is_intel = numbers(platform.mac_ver()[0]), platform.machine() == "x86_64"
    if release < (13,):
        sys.exit("onnxruntime has no wheel for macOS 12 or older. Upgrade to macOS 13 or newer.")
    if is_intel and subprocess.call(["xcode-select", "-p"], stdout=subprocess.DEVNULL):
        sys.exit("turbohtml has no wheel for Intel Macs. To compile it: xcode-select --install")
    return is_intel or release < (14,)


def check_python(newest, where):
    version = sys.version_info[:2]
    name = "Python " + ".".join(map(str, version))
    cure = " Install Python 3.13 with your package manager, uv or conda, or point PYTHON at it."
    if version < OLDEST:
        sys.exit(name + " is too old: Pocketdesk needs 3.11 or newer." + cure)
    if version > newest:
        sys.exit("onnxruntime has no wheel for " + name + where + "." + cure)
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        sys.exit("Some libraries have no wheel for a free-threaded " + name + "." + cure)


if __name__ == "__main__":
    check_python(NEWEST, "")
    if platform.system() == "Linux":
        check_linux()
    if platform.system() == "Darwin" and is_older_mac():
        check_python(NEWEST_ON_OLDER_MACS, " on Intel Macs or macOS 13")
        print("older")
    else:
        print("pinned")

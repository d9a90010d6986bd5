# Run through build/bin/lit, which says where the build and LLVM's tools are.
import os
import shlex
import shutil

import lit.formats

build = lit_config.params["build"]
source = os.path.dirname(os.path.dirname(__file__))

config.name = "offloadcc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".f", ".f90", ".F90", ".test"]
config.excludes = ["Inputs", "bench", "unit"]
config.test_source_root = os.path.join(source, "test")
config.test_exec_root = os.path.join(build, "test", "lit")

config.environment["PATH"] = os.pathsep.join(
    [lit_config.params["llvm"], lit_config.params["utilities"], config.environment["PATH"]]
)
# Tests must compile what they link, and leave the user's cache alone.
config.environment["OFFLOADCC_CACHE_DIR"] = ""

# A name comes before the names that are its prefixes.
for name, path in [
    ("%offloadcxx", f"{build}/bin/offloadc++"),
    ("%offloadfc", f"{build}/bin/offloadfc"),
    ("%offloadcc", f"{build}/bin/offloadcc"),
    ("%{build}", build),
    ("%{source}", source),
    ("%{include}", f"{build}/lib/offloadcc/include"),
    ("%{lib}", f"{build}/lib"),
]:
    config.substitutions.append((name, shlex.quote(path)))

# For REQUIRES lines.
with open("/proc/cpuinfo") as cpuinfo:
    config.available_features.update({"avx2", "avx512f"} & set(cpuinfo.read().split()))
if lit_config.params["llvm"].startswith("/usr/lib/llvm-") and shutil.which("dpkg-deb"):
    config.available_features.add("debian-llvm")
if not os.path.isdir(lit_config.params["llvm"] + "/../conda-meta"):
    config.available_features.add("system-libc")
if os.path.exists(f"{build}/libexec/offloadfc-compile"):
    config.available_features.add("fortran")
if shutil.which("ptxas", path="/usr/local/cuda/bin"):
    config.available_features.add("cuda-toolkit")

#ifndef OFFLOADCC_DRIVER_HELP_H
#define OFFLOADCC_DRIVER_HELP_H

namespace offloadcc::driver {

inline constexpr char HelpText[] =
    R"(Usage: offloadcc [OPTION...] FILE...   (offloadc++ for C++, offloadfc for Fortran)

Compiles C and C++ with '#pragma offload' (Intel LEO) and '#pragma acc'
(OpenACC). Both dialects are on. Every option of cc and clang works, and so do
the usual options of icc and nvc. offloadfc compiles Fortran with '!$acc', and
takes the options of flang and nvfortran.

  --emit-source        Write the rewritten source to stdout or -o FILE, and stop
  --lint               Diagnose only; exit 0 if there is no error, 1 if there is
                       one, and 2 if the files could not be checked
    -p FOLDER          Check the files of its compile_commands.json
    -j N               Check N files at once (default: one for each processor)
    --fix              Apply the fixes that are certain
    --sarif[=FILE]     Also write SARIF 2.1, to stdout or FILE
  --migrate            Print a diff that turns LEO and OpenACC into OpenMP; takes
                       -p and -j, and exits 1 if something has no translation
    --fix              Apply it, if everything was translated
    --partial          With --fix: apply the rest, and leave #error lines
  --check              Build a program that reports wrong data clauses as it runs
  --devices=cpu,cuda   The images to link (default: cpu)
  --cuda-path=FOLDER   The CUDA toolkit whose libdevice gives GPUs their libm
  --no-pipeline        Never stream a loop's arrays through the device in tiles
  --plain              Turn off every optimisation that needs a proof
  -Minfo               Say what is copied implicitly and what runs in parallel
  -Woffload-NAME       Switch a diagnostic on; also -Wno-offload-NAME,
                       -Werror=offload-NAME and -Wno-error=offload-NAME
  -noacc               Ignore '#pragma acc'
  -qno-offload         Ignore '#pragma offload'
  -U__MIC__            Give the device the host's branches, not the card's
  --merge-traces FILE... [-o FILE]
                       Join the OFFLOADCC_TRACE files of several MPI ranks
  --version            Print the versions of offloadcc and Clang
  --help               Print this text

A program reads:
  OFFLOADCC_DEVICE=cpu|cuda|host   Where regions run
  OFFLOADCC_CPU_DEVICES=N          The number of CPU devices (default: 1)

See 'man offloadcc' for more, and 'clang-22 --help' for Clang's options.
)";

} // namespace offloadcc::driver

#endif

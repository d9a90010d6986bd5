// The command-line choices that change how directives are read and lowered.
#ifndef OFFLOADCC_DIRECTIVE_OPTIONS_H
#define OFFLOADCC_DIRECTIVE_OPTIONS_H

#include "offloadcc/Support/Warnings.h"
#include <string>
#include <vector>

namespace offloadcc {

enum class OffloadMode { Mandatory, Optional, None };

struct Options {
  /// Diagnose, and produce no source.
  bool LintOnly = false;
  /// `--emit-source`: generated code takes a line for each statement, where it
  /// would otherwise share its directive's line.
  bool Readable = false;
  /// The command is named nvc, nvc++, pgcc or pgc++, and clauses mean what they
  /// do to that compiler.
  bool Nvc = false;
  /// The command is named icc or icpc, and `omp target` follows OpenMP 4.0.
  bool Icc = false;
  /// Off under nvc's `-noacc`: the directives are ignored.
  bool OpenACC = true;
  /// Off under `-acc=noautopar`: only loops declared parallel are.
  bool AutoParallel = true;
  /// Off under `--no-pipeline` and `--check`: arrays are never streamed.
  bool Pipeline = true;
  /// Off under `--plain`, which tests use: no copy is dropped, no scalar is
  /// passed by value in place of a copy, and no section, reduction, vector
  /// hint, parallel loop or pipeline comes from analysis.
  bool Optimise = true;
  /// `--check`, when it builds: parallel loops get the markers of races.h.
  bool FindsRaces = false;
  /// `-gpu=managed`.
  bool Managed = false;
  /// Off under `-acc=sync`: `async` clauses are ignored.
  bool Async = true;
  /// `-gpu=zeroinit`: `create` and `copyout` have the `zero` modifier.
  bool ZeroInit = false;
  /// `-Minfo`: say on stderr what was copied and what runs in parallel.
  bool Info = false;
  /// `-qoffload=`.
  OffloadMode Offload = OffloadMode::Mandatory;
  /// `-qoffload-attribute-target=mic`.
  bool MarkEverything = false;
  /// `-qoffload-option`: each `-D`, `-U` and `-I` that is for the device alone,
  /// joined to its value.
  std::vector<std::string> DeviceArguments;
  /// In the order of the command line.
  std::vector<WarningSwitch> Warnings;
};

} // namespace offloadcc

#endif

// Turns one source file with directives into plain C or C++.
#ifndef OFFLOADCC_TRANSLATE_TRANSLATE_H
#define OFFLOADCC_TRANSLATE_TRANSLATE_H

#include "offloadcc/Directive/Options.h"
#include <optional>
#include <string>
#include <vector>

namespace clang {
class CompilerInvocation;
class DiagnosticConsumer;
} // namespace clang

namespace offloadcc {

struct Translation {
  /// Stands in for the main file, under the same flags. Empty when the file
  /// needs no rewriting, and under Options::LintOnly. It defines the macros of
  /// predefinedMacros() itself. Kernels in it carry the annotation
  /// "offloadcc.kernel".
  std::string HostSource;
  /// What device code is compiled from, under addDeviceOptions(), when the file
  /// tests `__MIC__` or its kin or the device has arguments of its own.
  /// Otherwise HostSource serves.
  std::optional<std::string> DeviceSource;
  /// With a DeviceSource: whether each conditional in a function that gives the
  /// device statements gives the host some too, as an `#else` does.
  bool HasPortableBranches = false;
  /// Whether the file has a directive or a mark, and so carries device code.
  bool HasDeviceCode = false;
  /// Linkage names of the globals and functions that directives mark or name.
  /// The file may neither define nor use some of them.
  std::vector<std::string> DeviceGlobals, DeviceFunctions;
  /// Those with `target(mic)`, methods included.
  std::vector<std::string> MarkedSymbols;
  /// The x86-64 level to compile each source for, where its intrinsics need
  /// more than the flags give. Otherwise 0.
  unsigned HostLevel = 0, DeviceLevel = 0;
};

/// What Clang makes an error, and the vendors' compilers at most warn of.
inline constexpr const char *LenientWarnings[] = {
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-pointer-types",
    "incompatible-function-pointer-types",
    "return-mismatch",
    "register",
    "c++11-narrowing",
    "reserved-user-defined-literal",
    "dynamic-exception-spec",
    "non-pod-varargs",
    "address-of-temporary",
    "missing-template-arg-list-after-template-kw"};

/// `NAME=VALUE` for each macro that announces a dialect.
std::vector<std::string> predefinedMacros(const Options &Opts);

/// Turns the host's \p Invocation into the device's.
void addDeviceOptions(clang::CompilerInvocation &Invocation,
                      const Options &Opts);

/// Parses the invocation's one input, writing no file. Sends every warning and
/// error about the user's code to \p Diagnostics, once, and returns nothing if
/// there was an error.
std::optional<Translation> translate(const clang::CompilerInvocation &Parse,
                                     const Options &Opts,
                                     clang::DiagnosticConsumer &Diagnostics);

} // namespace offloadcc

#endif

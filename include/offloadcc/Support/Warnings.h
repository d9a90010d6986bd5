// The -Woffload-NAME warnings, and what the command line makes of each.
#ifndef OFFLOADCC_SUPPORT_WARNINGS_H
#define OFFLOADCC_SUPPORT_WARNINGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace clang {
class Diagnostic;
class DiagnosticsEngine;
} // namespace clang

namespace offloadcc {

enum class Warning {
#define WARNING(Id, ...) Id,
#include "offloadcc/Support/Warnings.def"
};

enum class Severity { Ignored, Warning, Error };

/// Such as "offload-dialect".
llvm::StringRef nameOf(Warning Kind);
/// What is wrong, in one line.
llvm::StringRef summaryOf(Warning Kind);
/// What to do about it.
llvm::StringRef helpFor(Warning Kind);
/// What ends each message, such as " [-Woffload-dialect]".
std::string suffixOf(Warning Kind);

struct WarningSwitch {
  Warning Kind;
  /// `-W`, `-Wno-`, `-Werror=` and `-Wno-error=`.
  enum { On, Off, Error, NoError } Form;
};

/// If \p Word is a form of `-Woffload-NAME`, adds it to \p Switches and returns
/// true. A NAME that this version lacks is accepted, and adds nothing.
bool readWarningSwitch(llvm::StringRef Word,
                       std::vector<WarningSwitch> &Switches);

/// The last of \p Switches wins. \p AllAreErrors is `-Werror`.
Severity severityOf(Warning Kind, llvm::ArrayRef<WarningSwitch> Switches,
                    bool AllAreErrors = false);

/// The ID under which \p Engine reports \p Kind. The diagnostic takes the
/// message as its one argument, and adds suffixOf().
unsigned diagnosticId(const clang::DiagnosticsEngine &Engine, Warning Kind,
                      bool IsError);

/// The inverse of diagnosticId(). Nothing for any other diagnostic.
std::optional<Warning> warningOf(const clang::Diagnostic &Info);

} // namespace offloadcc

#endif

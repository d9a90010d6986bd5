// The -Woffload-NAME warnings, and what the command line makes of each.
#ifndef OFFLOADCC_DIRECTIVE_WARNINGS_H
#define OFFLOADCC_DIRECTIVE_WARNINGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace offloadcc {

enum class Warning {
#define WARNING(Id, Name, Severity) Id,
#include "offloadcc/Directive/Warnings.def"
};

enum class Severity { Ignored, Warning, Error };

/// Such as "offload-dialect".
llvm::StringRef nameOf(Warning Kind);

/// \p Switches are as in Options::Warnings. \p AllAreErrors is `-Werror`.
Severity severityOf(Warning Kind, llvm::ArrayRef<std::string> Switches,
                    bool AllAreErrors = false);

} // namespace offloadcc

#endif

// Repairs OpenMP's directives and hints for loops.
#include "Repairer.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"
#include <fmt/format.h>
#include <fmt/ranges.h>

using namespace clang;

namespace offloadcc {

using Role = TokenLog::Role;

/// Before OpenMP 4, `default(none)` did not apply to constants.
void Repairer::shareConstant(Error At) {
  if (At.Info.getArgKind(0) != DiagnosticsEngine::ak_nameddecl)
    return;
  const auto *Variable = dyn_cast<VarDecl>(
      llvm::bit_cast<const NamedDecl *>(At.Info.getRawArg(0)));
  if (!Variable || !Variable->getType().isConstant(Actions.Context))
    return;
  // Under `default(none)` the variable is not the directive's own.
  std::string Name =
      Variable->isFileVarDecl() && Log[At.Index - 1].Token.is(tok::coloncolon)
          ? "::" + Variable->getQualifiedNameAsString()
          : Variable->getNameAsString();
  awaitNote(At, [this, Name, Use = At.Index](const Diagnostic &Note) {
    if (Note.getID() != diag::note_omp_default_dsa_none)
      return false;
    unsigned Last = Log.indexOf(Note.getLocation());
    if (Log[Last].Is != Role::InPragma || Log.spelling(Last) != "none")
      return false;
    Last = Log.pragma(Last).Last;
    Shared[Last].insert(Name);
    Changes.replace({Last, Last},
                    fmt::format("{} shared({})", Log.spelling(Last),
                                fmt::join(Shared[Last], ", ")));
    say(Use, fmt::format("the constant '{}' is shared despite 'default(none)', "
                         "as in OpenMP 3",
                         Name));
    return true;
  });
}

/// icc ignores a hint that no loop follows.
void Repairer::dropHint(Error At) {
  for (unsigned Index = At.Index - 1; Index && Log[Index].Is != Role::Code;
       --Index)
    if (Log.isUnrollHint(Index)) {
      Changes.replace({Index, Index}, "");
      say(Index, "this hint is ignored, as no loop follows it");
    }
}

/// icc takes `omp parallel for` and then `omp simd` before one loop. The second
/// can go if its clauses only tune.
void Repairer::dropInnerSimd(Error At) {
  if (!Log.isPragma(At.Index, "omp simd"))
    return;
  TokenRange Range = Log.pragma(At.Index);
  int Depth = 0;
  for (unsigned Index = Range.First + 1; Index <= Range.Last; ++Index) {
    const Token &Part = Log[Index].Token;
    Depth += Part.is(tok::l_paren) - Part.is(tok::r_paren);
    if (!Depth && Part.getIdentifierInfo() &&
        !llvm::is_contained({"simd", "aligned", "safelen", "simdlen"},
                            Log.spelling(Index)))
      return;
  }
  Changes.replace(Range, "");
  say(At.Index, "'omp simd' is ignored, as its loop has another directive");
}

} // namespace offloadcc

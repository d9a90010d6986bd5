#include "MisspeltPragmas.h"
#include "PragmaParser.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace offloadcc {

/// Takes the first word off \p Text.
static StringRef takeWord(StringRef &Text) {
  StringRef Word =
      Text.take_while([](char C) { return isAsciiIdentifierContinue(C); });
  Text = Text.drop_front(Word.size()).ltrim(" \t\r\n\\");
  return Word;
}

/// Whether the pragma is OpenACC's or OpenMP's, but lacks `acc` or `omp`.
static bool lacksFirstWord(StringRef Text) {
  StringRef First = takeWord(Text), Second = takeWord(Text);
  // icc has a `#pragma parallel` of its own, and a `#pragma loop count`.
  if (First == "parallel")
    return Second == "loop" || Second == "for" ||
           (isOpenACCClause(Second) && Second != "private" &&
            Second != "firstprivate");
  if (First == "loop")
    return (Second.empty() && Text.empty()) || isOpenACCClause(Second);
  if (First == "enter" || First == "exit")
    return Second == "data";
  return llvm::is_contained({"kernels", "serial", "data", "host_data", "update",
                             "routine", "declare", "atomic", "wait", "cache",
                             "openacc", "OpenACC", "ACC", "Acc", "ac", "aac"},
                            First);
}

void diagnoseMisspeltPragma(const TokenLog &Log, unsigned Index,
                            Diagnostics &Diags) {
  StringRef Text = Log.line(Index).Text;
  if (lacksFirstWord(Text))
    Diags.warn(Warning::Dialect, Log.location(Index),
               "this pragma is ignored; a directive starts with '#pragma acc' "
               "or '#pragma omp'");
  else if (StringRef Name = takeWord(Text);
           Name.starts_with("offload_") &&
           !llvm::is_contained(
               {"offload_attribute", "offload_transfer", "offload_wait"}, Name))
    Diags.warn(Warning::Dialect, Log.location(Index),
               "this pragma is ignored; expected 'offload_attribute', "
               "'offload_transfer' or 'offload_wait'");
}

} // namespace offloadcc

#include "offloadcc/Lower/Pragmas.h"
#include "offloadcc/Lower/Layout.h"

using namespace clang;

namespace offloadcc {

Edits removeDirectives(const Program &P, const Reading &Read) {
  Edits Changes;
  // Moved text would count in another order, so these are written expanded.
  for (unsigned Index : Read.Counters)
    if (!Read.Directives.empty() && Read.Tokens.location(Index).isMacroID() &&
        Read.Tokens[Index].Is == TokenLog::Role::Code)
      Changes.replace({Index, Index}, Read.Tokens.spelling(Index));
  for (const Respelling &Change : Read.Respellings)
    Changes.replace(Change.Tokens, Change.Text);
  for (const Directive &D : Read.Directives) {
    TokenRange Range = Read.Tokens.pragma(D.Token);
    std::string Text = Read.Tokens.text({Range.First + 1, Range.Last});
    for (size_t At; (At = Text.find("*/")) != std::string::npos;)
      Text.insert(At + 1, " ");
    Changes.replace(Range, generatedLine(P.Opts, "/* " + Text + " */"));
  }
  return Changes;
}

bool canApply(const Program &P, const Edits &Changes) {
  const TokenLog &Log = P.Tokens;
  const SourceManager &Sources = Log.PP.getSourceManager();
  for (unsigned Index = 0; Log[Index].Is == TokenLog::Role::Include &&
                           !Sources.isWrittenInMainFile(Log.location(Index));
       Index = Log.line(Index).Last + 1)
    for (unsigned Inner = Index; Inner <= Log.line(Index).Last; ++Inner)
      if (Changes.at(Inner) && Log[Inner].Is != TokenLog::Role::Pragma) {
        P.Diags.error(Log.location(Inner),
                      "a file named by '-include', or precompiled, cannot hold "
                      "this; '#include' it in the source instead");
        return false;
      }
  return true;
}

} // namespace offloadcc

// Writes into the user's own text the edits that a compile makes in a copy:
// the repairs of what only icc accepted, and the loops for array notation.
#include "PragmaSite.h"
#include "offloadcc/Migrate/Migrate.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace offloadcc {
namespace {

using namespace migrate;
using Role = TokenLog::Role;

/// \p Text without the names that only our headers and our compiler know.
std::string withoutOurNames(const TokenLog &Tokens, std::string Text) {
  std::string Stem = "section_";
  while (llvm::any_of(Tokens.PP.getIdentifierTable(), [&](const auto &Name) {
    return Name.first().starts_with(Stem);
  }))
    Stem.insert(0, "array_");
  const std::pair<StringRef, StringRef> Renamings[] = {
      {"offloadcc_section_", Stem},
      {"_Pragma(\"clang loop vectorize(enable)\") ", ""},
      {"__typeof__(offloadcc_value_of(", "__typeof__(+("}};
  for (auto [Old, New] : Renamings)
    for (size_t At; (At = Text.find(Old)) != std::string::npos;)
      Text.replace(At, Old.size(), New);
  return Text;
}

} // namespace

void prepareEdits(const TokenLog &Tokens, const Edits &Changes,
                  ArrayRef<std::string> Preamble, Migration &Result) {
  UserFiles Files(Tokens);
  const SourceManager &Sources = Files.Sources;
  auto TextOf = [&](unsigned First, unsigned Last, bool IsEnd) {
    if (Tokens[First].Is == Role::Pragma)
      return PragmaSite(Files, Tokens, First).Text;
    SourceRange Range(Tokens.location(First), Tokens.location(Last));
    // What surrounds a statement that is one macro goes around the macro.
    if (Range.getBegin().isMacroID() && !Changes.at(First)->Instead &&
        Sources.getExpansionLoc(
            Tokens.location(IsEnd ? Last + 1 : First - 1)) !=
            Sources.getExpansionLoc(Range.getBegin()))
      Range = Sources.getExpansionRange(Range).getAsRange();
    // Of `a[ALL]`, it is this use that changes, and not `#define ALL 0:n`.
    Span Whole = Changes.at(First)->Instead &&
                         Sources.isMacroBodyExpansion(Range.getBegin()) &&
                         Tokens[First - 1].Token.is(tok::l_square)
                     ? Files.expanded(Range)
                     : Span();
    return Whole ? Whole : Files.spelled(Range);
  };
  auto Decline = [&](SourceLocation Where, const char *Reason,
                     const char *Advice) {
    FilePlace Place = Files.placeOf(Sources.getExpansionLoc(Where));
    Result.Changes[Place].Obstacles.insert(
        {Place, Reason,
         Advice +
             std::string(", and migrate again for the rest of this file")});
  };
  auto Add = [&](unsigned Index, const Span &Where, long Order,
                 const std::string &Text) {
    TextEdit Edit;
    if (Where)
      Edit = Where.replace(withoutOurNames(Tokens, Text));
    Edit.Order = Order;
    for (const TextEdit &Earlier : Result.Preparations) {
      if (Earlier.Where != Edit.Where || Earlier.Order != Order ||
          Earlier.Length != Edit.Length)
        continue;
      // A macro such as `assert` has its argument twice.
      if (Earlier == Edit ||
          Sources.isMacroArgExpansion(Tokens.location(Index)))
        return;
      Edit = {};
    }
    if (Edit.Where.File.empty() || StringRef(Text).contains('\n'))
      return Decline(Tokens.location(Index),
                     "only icc accepts this, and a macro holds a part of it",
                     "write out the macro here");
    Result.Preparations.push_back(Edit);
  };
  for (unsigned Index = 0; Index < Tokens.size(); ++Index) {
    const Edits::Edit *Edit = Changes.at(Index);
    if (!Edit)
      continue;
    if (Span Start = TextOf(Index, Index, false); !Edit->Before.empty())
      Add(Index, {Start.File, Start.Begin, Start.Begin}, 1, Edit->Before);
    if (Edit->Instead)
      Add(Index, TextOf(Index, Edit->Last, false), 0, *Edit->Instead);
    if (Span End = TextOf(Index, Index, true); !Edit->After.empty())
      Add(Index, {End.File, End.End, End.End}, 0, Edit->After);
  }
  // Our compiler puts these first, so they may be needed by the first include.
  const RawFile &Main = Files.mainFile();
  unsigned Top = Main.preambleEnd();
  for (const RawDirective &Line : Main.Directives)
    if (Line.word(0) == "include" && Line.word(1).starts_with('"') &&
        llvm::none_of(Main.Conditionals, [&](const Conditional &Group) {
          return Group.branchAt(Line.begin());
        }))
      Top = std::min(Top, Main.lineStart(Line.begin()));
  for (const std::string &Line : Preamble)
    Result.Preparations.push_back(
        Main.replace(Top, Top, Line + Main.newline(Top).str()));
  if (!Result.Changes.empty())
    Result.Preparations.clear();
}

} // namespace offloadcc

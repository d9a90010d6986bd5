#include "offloadcc/Source/TokenLog.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/TokenConcatenation.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offloadcc {

bool TokenLog::isPragma(unsigned Index, StringRef Name) const {
  if (Entries[Index].Is != Role::Pragma)
    return false;
  StringRef Text = line(Index).Text;
  for (StringRef Word : llvm::split(Name, ' ')) {
    if (!Text.consume_front(Word) ||
        (!Text.empty() && isAsciiIdentifierContinue(Text.front())))
      return false;
    Text = Text.ltrim(" \t\r\n\\");
  }
  return true;
}

bool TokenLog::isUnrollHint(unsigned Index) const {
  return llvm::any_of(ArrayRef<StringRef>{"unroll", "nounroll",
                                          "unroll_and_jam", "nounroll_and_jam",
                                          "GCC unroll", "GCC nounroll"},
                      [&](StringRef Name) { return isPragma(Index, Name); });
}

TokenLog::Setting TokenLog::settingAt(unsigned Index) const {
  static constexpr std::pair<llvm::StringLiteral, Setting> Table[] = {
      {"push_macro", Setting::Macro},
      {"pop_macro", Setting::Macro},
      {"pack", Setting::Packing},
      {"ms_struct", Setting::Packing},
      {"STDC", Setting::FloatingPoint},
      {"float_control", Setting::FloatingPoint},
      {"fenv_access", Setting::FloatingPoint},
      {"clang fp", Setting::FloatingPoint}};
  for (auto [Name, Kind] : Table)
    if (isPragma(Index, Name))
      return Kind;
  return Setting::None;
}

unsigned TokenLog::indexOf(SourceLocation Location) const {
  ByLocation.reserve(size());
  for (; Indexed < size(); ++Indexed)
    ByLocation.try_emplace(location(Indexed), Indexed);
  if (auto Found = ByLocation.find(Location); Found != ByLocation.end())
    return Found->second;
  // The second half of a `>>`, or a word of some other pragma.
  const SourceManager &Sources = PP.getSourceManager();
  if (Location.isMacroID() &&
      Sources.getImmediateExpansionRange(Location).isCharRange())
    return indexOf(Sources.getImmediateExpansionRange(Location).getBegin());
  auto After = llvm::partition_point(Entries, [&](const Entry &E) {
    return !Sources.isBeforeInTranslationUnit(Location, E.Token.getLocation());
  });
  return After == Entries.begin() ? 0 : After - Entries.begin() - 1;
}

/// The statement with which \p S ends, or null if it holds none at its end.
static const Stmt *trailingStatement(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getElse() ? If->getElse() : If->getThen();
  if (const auto *OpenMP = dyn_cast<OMPExecutableDirective>(S))
    return OpenMP->isStandaloneDirective() ? nullptr : OpenMP->getRawStmt();
  if (const auto *Loop = dyn_cast<OMPCanonicalLoop>(S))
    return Loop->getLoopStmt();
  if (!isa<ForStmt, CXXForRangeStmt, WhileStmt, SwitchStmt, SwitchCase,
           LabelStmt, AttributedStmt>(S))
    return nullptr;
  const Stmt *Last = nullptr;
  for (const Stmt *Child : S->children())
    Last = Child;
  return Last;
}

TokenRange TokenLog::statement(const Stmt *S) const {
  unsigned First = indexOf(S->getBeginLoc());
  while (Entries[First].Is != Role::Pragma && Entries[First].Is != Role::Code)
    --First;
  // Some pragmas leave no trace in the tree, but belong to what follows.
  while (First && Entries[First - 1].Is == Role::Pragma &&
         !isPragma(First - 1, "omp") && settingAt(First - 1) == Setting::None)
    --First;

  while (const Stmt *Inner = trailingStatement(S))
    S = Inner;
  unsigned Last = indexOf(S->getEndLoc());
  if (Entries[Last].Is != Role::Code) {
    while (Entries[Last].Is == Role::InPragma)
      --Last;
    return {First, pragma(Last).Last};
  }
  // A branch that `if constexpr` discards is an empty block, with no braces.
  if (isa<NullStmt, DeclStmt, CXXTryStmt>(S) ||
      (isa<CompoundStmt>(S) &&
       Entries[indexOf(S->getBeginLoc())].Token.is(tok::l_brace)))
    return {First, Last};
  unsigned Next = nextCode(Last);
  return {First, Entries[Next].Token.is(tok::semi) ? Next : Last};
}

TokenRange TokenLog::pragma(unsigned Index) const {
  unsigned Last = Index;
  while (Last + 1 < size() && Entries[Last + 1].Is == Role::InPragma)
    ++Last;
  return {Index, Last};
}

unsigned TokenLog::nextCode(unsigned Index) const {
  while (Index + 1 < size())
    if (Entries[++Index].Is == Role::Code)
      break;
  return Index;
}

std::string TokenLog::spelling(unsigned Index) const {
  return PP.getSpelling(Entries[Index].Token);
}

bool TokenLog::needsSpaceBefore(unsigned Index) const {
  const Token &Current = Entries[Index].Token;
  if (Current.hasLeadingSpace() || Current.isAtStartOfLine() || Index < 2)
    return true;
  return TokenConcatenation(PP).AvoidConcat(Entries[Index - 2].Token,
                                            Entries[Index - 1].Token, Current);
}

std::string TokenLog::text(TokenRange Range) const {
  std::string Text;
  for (unsigned Index = Range.First; Index <= Range.Last; ++Index) {
    if (Entries[Index].Is != Entries[Range.First].Is)
      continue;
    if (!Text.empty() && needsSpaceBefore(Index))
      Text += ' ';
    Text += spelling(Index);
  }
  return Text;
}

std::string unusedName(const TokenLog &Tokens, std::string Stem) {
  const IdentifierTable &Names = Tokens.PP.getIdentifierTable();
  while (Names.find(Stem) != Names.end())
    Stem += '0';
  return Stem;
}

} // namespace offloadcc

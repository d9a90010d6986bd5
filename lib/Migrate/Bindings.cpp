// Clang lets no OpenMP directive use a structured binding from outside it. So
// the binding gets another name, and its own goes to a reference.
#include "Rewrite.h"
#include "Text/Layout.h"
#include "offloadcc/Migrate/Migrate.h"
#include "clang/AST/StmtCXX.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

using namespace migrate;

/// The token after which a declaration has the scope of \p Group, or none.
SourceLocation startOfScope(const Unit &U, const ValueDecl *Group) {
  auto Declares = [&](const Stmt *S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    return Declaration && *Declaration->decl_begin() == Group;
  };
  for (const FunctionDecl *Function : U.Functions)
    for (const Stmt *S : statementsIn(U.P, Function->getBody())) {
      if (const auto *Loop = dyn_cast<CXXForRangeStmt>(S);
          Loop && Loop->getLoopVariable() == Group &&
          isa<CompoundStmt>(Loop->getBody()))
        return Loop->getBody()->getBeginLoc();
      if (const auto *Block = dyn_cast<CompoundStmt>(S))
        for (const Stmt *Each : Block->body())
          if (Declares(Each))
            return Each->getEndLoc();
    }
  return {};
}

/// Whether \p Function may ask for the declared type of \p Name, which would
/// change.
bool asksForType(const Program &P, const FunctionDecl &Function,
                 StringRef Name) {
  TokenRange Code = P.Tokens.rangeOf(Function.getSourceRange());
  return llvm::any_of(llvm::seq(Code.First, Code.Last), [&](unsigned At) {
    return P.Tokens[At].Token.is(tok::kw_decltype) &&
           (P.Tokens.spelling(At + 2) == Name ||
            P.Tokens[At + 2].Token.is(tok::kw_auto));
  });
}

void rename(Unit &U, const Construct &User, const DeclRefExpr &Named) {
  const auto &Binding = *cast<BindingDecl>(Named.getDecl());
  std::string Name = Binding.getNameAsString();
  const auto *Owner = dyn_cast<FunctionDecl>(Binding.getDeclContext());
  Span Text = U.Files.expanded(Binding.getLocation()),
       Start = U.Files.expanded(startOfScope(U, Binding.getDecomposedDecl()));
  if (!Text || !Start || !Owner || Text.text() != Name ||
      Named.refersToBitField() || asksForType(U.P, *Owner, Name))
    return U.decline(
        PragmaSite(U.Files, U.P.Tokens, User.Token).Place,
        fmt::format(
            "OpenMP compilers cannot capture the structured binding '{}'",
            Name),
        "copy it to a variable first, and migrate again for the rest of this "
        "file");
  std::string Other = unusedName(U.P.Tokens, Name + "_binding");
  const RawFile &File = *Start.File;
  unsigned Beside = Start.text() == "{"
                        ? File.Tokens[File.tokenAt(Start.End)].Offset
                        : Text.Begin;
  TextEdit Reference =
      linesAfter(Start,
                 Layout(File, Beside, nullptr)
                     .print({fmt::format("auto &{} = {};", Name, Other)}),
                 0);
  Reference.Order = Text.Begin;
  llvm::append_values(U.Result.Preparations, Text.replace(Other), Reference);
}

} // namespace

bool prepareBindings(const Program &P, const Reading &Read,
                     const MigrationInput &Input, Migration &Result) {
  std::optional<Unit> U;
  for (const Construct &D : P.Constructs) {
    const auto *Marker = dyn_cast_or_null<SwitchStmt>(D.Marker);
    if (!Marker || (D.Parent && D.Parent->compute()))
      continue;
    for (const Stmt *Code :
         {cast<Stmt>(Marker->getCond()), D.isCompute() ? D.Body : nullptr}) {
      const Uses &Used = collectUses(P, Code);
      for (const DeclRefExpr *Named : Used.Bindings)
        if (!Used.Declared.contains(Named->getDecl()))
          rename(U ? *U : U.emplace(P, Read, Input, Result), D, *Named);
    }
  }
  if (!Result.Changes.empty())
    Result.Preparations.clear();
  return U.has_value();
}

} // namespace offloadcc

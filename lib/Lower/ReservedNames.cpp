#include "offloadcc/Lower/ReservedNames.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

bool isReserved(const IdentifierInfo *Name) {
  return Name && (Name->getName().starts_with("offloadcc_") ||
                  Name->getName().starts_with("OFFLOADCC_"));
}

bool isUsers(const SourceManager &Sources, SourceLocation Where) {
  Where = Sources.getSpellingLoc(Where);
  return !Sources.isInSystemHeader(Where) &&
         !llvm::sys::path::parent_path(Sources.getFilename(Where))
              .ends_with("include/offloadcc");
}

class Finder final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Finder(const Program &P) : P(P) {}

  llvm::DenseSet<const IdentifierInfo *> Renamed;

private:
  bool VisitNamedDecl(const NamedDecl *D) override {
    // Nothing hides a member.
    if (!isReserved(D->getIdentifier()) || D->getDeclContext()->isRecord() ||
        !isUsers(P.Context.getSourceManager(), D->getLocation()))
      return true;
    const auto *Function = dyn_cast<FunctionDecl>(D);
    const auto *Variable = dyn_cast<VarDecl>(D);
    bool HasSymbol = Function || Variable || P.Context.getLangOpts().CPlusPlus;
    if (!HasSymbol || !D->hasExternalFormalLinkage() ||
        !D->isExternallyVisible()) {
      Renamed.insert(D->getIdentifier());
    } else if (Function   ? Function->isThisDeclarationADefinition()
               : Variable ? Variable->isThisDeclarationADefinition() !=
                                VarDecl::DeclarationOnly
                          : true) {
      P.Diags.error(D->getLocation(),
                    fmt::format("'{}' has the prefix of generated names",
                                D->getName().str()));
      P.Diags.note(D->getLocation(), "rename it, or make it 'static'");
    }
    return true;
  }

  const Program &P;
};

} // namespace

Edits renameReservedNames(const Program &P) {
  const TokenLog &Log = P.Tokens;
  std::vector<unsigned> Uses;
  for (unsigned Index = 0; Index < Log.size(); ++Index)
    if (Log[Index].Token.is(tok::identifier) &&
        isReserved(Log[Index].Token.getIdentifierInfo()) &&
        isUsers(P.Context.getSourceManager(), Log.location(Index)))
      Uses.push_back(Index);
  Edits Changes;
  if (Uses.empty())
    return Changes;
  Finder Declared(P);
  Declared.TraverseDecl(P.Context.getTranslationUnitDecl());
  for (unsigned Index : Uses)
    if (Declared.Renamed.contains(Log[Index].Token.getIdentifierInfo()))
      Changes.replace({Index, Index},
                      unusedName(Log, "my_" + Log.spelling(Index)));
  return Changes;
}

} // namespace offloadcc

#include "LocalNames.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace offloadcc {
namespace {

/// In C, a struct's tags and enumerators belong to the block around it.
void addDeclarations(const DeclContext *Context, bool IsCxx,
                     std::vector<const NamedDecl *> &Found) {
  for (const Decl *D : Context->decls()) {
    if (isa<CapturedDecl>(D) || (!IsCxx && isa<TagDecl>(D)))
      addDeclarations(cast<DeclContext>(D), IsCxx, Found);
    if (!D->isImplicit() &&
        isa<TypeDecl, EnumConstantDecl, VarDecl, FunctionDecl>(D) &&
        cast<NamedDecl>(D)->getIdentifier())
      Found.push_back(cast<NamedDecl>(D));
  }
}

struct Block {
  TokenRange Tokens;
  size_t Parent;
};

/// Adds the blocks in \p S in the order of their first tokens.
void addBlocks(const Program &P, const Stmt *S, size_t Parent,
               std::vector<Block> &Blocks) {
  if (isa<SwitchStmt>(S) && P.Markers.contains(S))
    return addBlocks(P, markedStatement(S), Parent, Blocks);
  if (const auto *Captured = dyn_cast<CapturedStmt>(S))
    return addBlocks(P, Captured->getCapturedStmt(), Parent, Blocks);
  if (isa<CompoundStmt, ForStmt, IfStmt, WhileStmt, DoStmt, SwitchStmt>(S)) {
    Blocks.push_back({P.Tokens.statement(S), Parent});
    Parent = Blocks.size() - 1;
  }
  forEachChild(S,
               [&](const Stmt *Child) { addBlocks(P, Child, Parent, Blocks); });
}

} // namespace

const LocalNames &LocalNames::of(const Program &P,
                                 const FunctionDecl *Function) {
  struct ByFunction : std::map<const FunctionDecl *, LocalNames> {};
  auto [Known, IsNew] = P.memo<ByFunction>().try_emplace(Function);
  LocalNames &Names = Known->second;
  std::vector<const NamedDecl *> Found;
  if (IsNew)
    addDeclarations(Function, P.Context.getLangOpts().CPlusPlus, Found);
  // A variable matters only if it may hide one of the others.
  llvm::DenseSet<const IdentifierInfo *> Wanted;
  for (const NamedDecl *D : Found)
    if (!isa<VarDecl>(D) || D->isLocalExternDecl())
      Wanted.insert(D->getIdentifier());
  llvm::erase_if(Found, [&](const NamedDecl *D) {
    return !Wanted.contains(D->getIdentifier());
  });
  if (Found.empty())
    return Names;

  std::vector<Block> Blocks = {{{0, P.Tokens.size()}, 0}};
  addBlocks(P, Function->getBody(), 0, Blocks);
  for (const NamedDecl *D : Found) {
    unsigned Name = P.Tokens.indexOf(D->getLocation());
    size_t Home = llvm::partition_point(Blocks,
                                        [&](const Block &Each) {
                                          return Each.Tokens.First <= Name;
                                        }) -
                  Blocks.begin() - 1;
    while (!Blocks[Home].Tokens.contains(Name))
      Home = Blocks[Home].Parent;
    Names.ByName[D->getIdentifier()].push_back(
        {D, {Name, Blocks[Home].Tokens.Last}});
  }
  return Names;
}

const NamedDecl *LocalNames::find(const IdentifierInfo *Name, Space Among,
                                  unsigned Place) const {
  auto Known = ByName.find(Name);
  if (Known == ByName.end())
    return nullptr;
  const Declared *Innermost = nullptr;
  for (const Declared &Each : Known->second)
    if (isa<TagDecl>(Each.What) == (Among == Space::Tag) &&
        Each.Scope.contains(Place) &&
        (!Innermost || Each.Scope.First > Innermost->Scope.First))
      Innermost = &Each;
  return Innermost ? Innermost->What : nullptr;
}

std::vector<const NamedDecl *> LocalNames::namedIn(const TokenLog &Tokens,
                                                   TokenRange Text,
                                                   unsigned Place) const {
  llvm::SetVector<const IdentifierInfo *> Words;
  for (unsigned Index = Text.First; !ByName.empty() && Index <= Text.Last;
       ++Index)
    if (Tokens[Index].Token.is(tok::identifier))
      Words.insert(Tokens[Index].Token.getIdentifierInfo());
  std::vector<const NamedDecl *> Found;
  for (const IdentifierInfo *Word : Words)
    for (Space Among : {Space::Ordinary, Space::Tag})
      if (const NamedDecl *D = find(Word, Among, Place))
        Found.push_back(D);
  return Found;
}

} // namespace offloadcc

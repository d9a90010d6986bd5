#include "Symbols.h"
#include "flang/Lower/Mangler.h"
#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Semantics/tools.h"

using namespace Fortran;
using Fortran::lower::mangle::mangleName;
using semantics::Symbol;

namespace offloadcc::fortran {
namespace {

// NOLINTBEGIN(readability-identifier-naming): flang's walker calls these.
struct IntentFinder {
  template <typename T> bool Pre(T &) { return true; }
  template <typename T> void Post(T &) {}

  bool Pre(parser::Expr &) { return false; }
  bool Pre(parser::SubroutineSubprogram &) {
    Intents.clear();
    return true;
  }
  void Post(parser::TypeDeclarationStmt &Declaration) {
    parser::IntentSpec *Intent = nullptr;
    bool IsAllocatable = false;
    for (parser::AttrSpec &Each : std::get<1>(Declaration.t)) {
      IsAllocatable |= std::holds_alternative<parser::Allocatable>(Each.u);
      if (auto *Given = std::get_if<parser::IntentSpec>(&Each.u))
        Intent = Given;
    }
    for (parser::EntityDecl &Each : std::get<2>(Declaration.t))
      Intents[std::get<0>(Each.t).ToString()] =
          IsAllocatable ? Intent : nullptr;
  }
  void Post(parser::DeallocateStmt &Statement) {
    for (parser::AllocateObject &Each : std::get<0>(Statement.t)) {
      auto *Name = std::get_if<parser::Name>(&Each.u);
      parser::IntentSpec *Intent =
          Name ? Intents.lookup(Name->ToString()) : nullptr;
      if (!Intent || Intent->v != parser::IntentSpec::Intent::In)
        continue;
      Intent->v = parser::IntentSpec::Intent::InOut;
      Diags.warn(
          Warning::Dialect, Locate(Name->source.begin()),
          "'" + Name->ToString() +
              "' is deallocated, so its INTENT(IN) is read as INTENT(INOUT)");
    }
  }

  Locator Locate;
  Diagnostics &Diags;
  llvm::StringMap<parser::IntentSpec *> Intents = {};
};
// NOLINTEND(readability-identifier-naming)

/// INTENT(IN) does not protect what a pointer points at.
bool isReadOnly(const Symbol &Dummy) {
  const semantics::DeclTypeSpec *Type = Dummy.GetType();
  const semantics::DerivedTypeSpec *Derived =
      Type ? Type->AsDerived() : nullptr;
  return semantics::IsIntentIn(Dummy) && !semantics::IsPointer(Dummy) && Type &&
         !Type->IsPolymorphic() &&
         !(Derived && semantics::FindPointerPotentialComponent(*Derived));
}

void readIntents(const Symbol &Procedure, Compilation &Job) {
  const auto *Details = Procedure.detailsIf<semantics::SubprogramDetails>();
  if (!Details || Details->isDummy() || Details->stmtFunction() ||
      Procedure.attrs().test(semantics::Attr::ABSTRACT))
    return;
  // A character result comes before the arguments.
  if (const auto *Type =
          Details->isFunction() ? Details->result().GetType() : nullptr;
      Type && Type->category() == semantics::DeclTypeSpec::Character)
    return;
  std::vector<bool> &Found = Job.ReadOnlyArguments[mangleName(Procedure)];
  Found.clear();
  for (const Symbol *Dummy : Details->dummyArgs())
    if (Dummy)
      Found.push_back(isReadOnly(*Dummy));
}

void readDeclared(const semantics::Scope &Module, Compilation &Job) {
  auto Add = [&](const Symbol &Stored, const Symbol &Listed) {
    if (Listed.test(Symbol::Flag::AccDeclare))
      Job.Declared[mangleName(Stored)] = Listed.test(Symbol::Flag::AccLink);
  };
  for (const auto &[Name, Each] : Module)
    if (Each->has<semantics::ObjectEntityDetails>()) {
      const Symbol *Block = semantics::FindCommonBlockContaining(*Each);
      Add(Block ? *Block : *Each, *Each);
    }
  for (const auto &[Name, Block] : Module.commonBlocks())
    Add(*Block, *Block);
}

} // namespace

void allowDeallocations(parser::Program &Tree, Locator Locate,
                        Diagnostics &Diags) {
  IntentFinder Finder{Locate, Diags};
  parser::Walk(Tree, Finder);
}

void readSymbols(const semantics::Scope &Within, Compilation &Job) {
  using Kind = semantics::Scope::Kind;
  if (Within.kind() == Kind::Module)
    readDeclared(Within, Job);
  if (Within.kind() == Kind::Subprogram && Within.symbol())
    readIntents(*Within.symbol(), Job);
  for (const semantics::Scope &Inner : Within.children())
    if (Inner.kind() != Kind::IntrinsicModules)
      readSymbols(Inner, Job);
}

} // namespace offloadcc::fortran

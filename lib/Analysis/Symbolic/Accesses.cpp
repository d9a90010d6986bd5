#include "Interpreter.h"

using namespace clang;

namespace offloadcc {
namespace {

/// The budget grows with the code, and leaves room for the functions that it
/// calls.
std::unique_ptr<AccessList> startList(const Program &P, const Stmt *Code) {
  auto Found = std::make_unique<AccessList>();
  Found->Table.allow(200000 + 100 * statementsIn(P, Code).size());
  return Found;
}

} // namespace

bool Origin::isLost() const {
  return Lost || (Parent && (Parent->Copied || Parent->isLost()));
}

bool Place::isSameAs(const Place &Other) const {
  return From == Other.From && Local == Other.Local &&
         BaseOffset == Other.BaseOffset && Selectors == Other.Selectors;
}

bool Place::followsPointer() const {
  return llvm::any_of(Selectors, [](const Selector &Part) {
    return Part.Kind == Selector::Follow;
  });
}

const VarDecl *Place::scalarVariable() const {
  if (!From || !From->isSingleObject() || Selectors.size() != 1)
    return nullptr;
  const auto *Variable =
      From->Object ? From->Object : dyn_cast_or_null<VarDecl>(From->Holder);
  return Variable && objectType(Variable)->isScalarType() ? Variable : nullptr;
}

std::unique_ptr<AccessList>
findAccesses(const Program &P, const Stmt *Region, Goal Purpose,
             llvm::DenseSet<const Expr *> Unstable) {
  std::unique_ptr<AccessList> Found = startList(P, Region);
  Interpreter Machine(P, Region, *Found, Found->Table, Purpose);
  Machine.Unstable = std::move(Unstable);
  Machine.run(Region);
  Machine.finish();
  return Found;
}

std::vector<Polynomial> valuesBefore(const Program &P, const Stmt *Region,
                                     Symbols &Table,
                                     llvm::ArrayRef<const Expr *> Integers) {
  AccessList Unused;
  Interpreter Machine(P, Region, Unused, Table, Goal::Extent);
  std::vector<Polynomial> Values;
  for (const Expr *E : Integers)
    Values.push_back(Machine.valueOf(E));
  return Values;
}

std::unique_ptr<AccessList> findAccesses(const Program &P,
                                         const CountedLoop &Loop,
                                         const Construct *Own, Goal Purpose) {
  std::unique_ptr<AccessList> Found = startList(P, Loop.For);
  Interpreter Machine(P, Loop.For, *Found, Found->Table, Purpose);
  if (Own)
    Machine.privatise(*Own);
  Found->Index = Machine.runCounted(Loop);
  Machine.finish();
  return Found;
}

} // namespace offloadcc

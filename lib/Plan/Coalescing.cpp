// A guess, from the text, at which loop walks through memory in order. It only
// picks among schedules that are all right.
#include "LaneEffects.h"
#include "offloadcc/Analysis/Syntax/Uses.h"

using namespace clang;

namespace offloadcc {
namespace {

/// How a value changes from one iteration to the next.
enum class Change { None, ByOne, More };

using Changes = llvm::DenseMap<const VarDecl *, Change>;

Change changeOf(const Stmt *S, const Changes &Known) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Known.lookup(variableOf(Name));
  Change Most = Change::None;
  for (const Stmt *Part : S->children())
    if (Part)
      Most = std::max(Most, changeOf(Part, Known));
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  bool KeepsStep =
      isa<ParenExpr, CastExpr>(S) || (Binary && Binary->isAdditiveOp());
  return Most == Change::None || KeepsStep ? Most : Change::More;
}

bool isScattered(const Stmt *S, const Changes &Known) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
    return !Element->getType()->isArrayType() &&
           std::max(changeOf(Element->getBase(), Known),
                    changeOf(Element->getIdx(), Known)) == Change::More;
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
  return Call && Call->getOperator() == OO_Subscript &&
         llvm::any_of(Call->arguments(), [&](const Expr *Arg) {
           return changeOf(Arg, Known) == Change::More;
         });
}

} // namespace

std::vector<const Expr *> scatteredAccesses(const Program &P,
                                            const CountedLoop &Loop) {
  Changes Known = {{Loop.Index, Change::ByOne}};
  std::vector<const Expr *> Found;
  forEachStatement(P, Loop.For->getBody(), [&](const Stmt *S) {
    if (isScattered(S, Known))
      Found.push_back(cast<Expr>(S));
    auto Define = [&](const VarDecl *Variable, const Expr *Value) {
      if (!Variable || !Value)
        return;
      Change How = changeOf(Value, Known);
      Known[Variable->getCanonicalDecl()] = How;
    };
    if (const auto *Assignment = dyn_cast<BinaryOperator>(S);
        Assignment && Assignment->getOpcode() == BO_Assign)
      Define(variableOf(Assignment->getLHS()), Assignment->getRHS());
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          Define(Variable, Variable->getInit());
  });
  return Found;
}

} // namespace offloadcc

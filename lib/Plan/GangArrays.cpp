// Finds the private arrays that a gang's lanes fill together. On a GPU such an
// array lies in shared memory, and any other is each thread's own.
#include "LaneEffects.h"
#include "Scheduling.h"

using namespace clang;

namespace offloadcc {
namespace {

/// For all of a kernel's arrays. With more, few blocks fit on a multiprocessor.
constexpr int64_t MostBytes = 16 << 10;

/// Whether every use of \p Array names one copy, which the kernel declares
/// with no value.
bool hasOneFreshCopy(const Program &P, const Kernel &K, const VarDecl *Array) {
  const Private *Copy = K.privateFor(P, *K.Used.of(Array).begin());
  if (llvm::any_of(K.Used.of(Array), [&](const Use &U) {
        return !U.Where || K.privateFor(P, U) != Copy;
      }))
    return false;
  if (Copy)
    return !Copy->Initialised && !K.declares(Array) &&
           !lists(K.Reductions, *Copy);
  return K.Used.Locals.contains(Array) && !Array->hasInit() &&
         Array->getDeclContext() == K.Region->Function &&
         llvm::any_of(statementsIn(P, K.Region->Body), [&](const Stmt *S) {
           const auto *Block = dyn_cast<CompoundStmt>(S);
           return Block && llvm::any_of(Block->body(), [&](const Stmt *Part) {
                    return isa<DeclStmt>(Part) &&
                           llvm::is_contained(cast<DeclStmt>(Part)->decls(),
                                              Array);
                  });
         });
}

/// Whether \p Element has a subscript that names an index of \p Loop. An array
/// that is written otherwise is scratch for one iteration.
bool movesWith(const Expr *Element, const LoopPlan &Loop) {
  return llvm::any_of(Loop.Nest, [&](const CountedLoop &Counted) {
    return mentionsVariable(Element, Counted.Index);
  });
}

} // namespace

VariableSet findGangArrays(const Program &P, const Kernel &K) {
  VariableSet Found, Seen;
  if (K.Loops.empty() || !collectUses(P, K.Region->Body).HasLoop)
    return Found;
  int64_t Total = 0;
  for (const Use &U : K.Used.Variables) {
    QualType Type = U.Variable->getType();
    if (!U.mayWrite() || !Type->isConstantArrayType() ||
        !Seen.insert(U.Variable) || !Type->isConstantSizeType() ||
        !P.Context.getBaseElementType(Type)->isArithmeticType() ||
        K.Used.takesAddress(U.Variable) || !hasOneFreshCopy(P, K, U.Variable) ||
        llvm::any_of(K.Loops, [&](const LoopPlan &Loop) {
          return lists(Loop.Reductions, {U.Variable});
        }))
      continue;
    int64_t Bytes = P.Context.getTypeSizeInChars(Type).getQuantity();
    if (Bytes && Total + Bytes <= MostBytes) {
      Total += Bytes;
      Found.insert(U.Variable);
    }
  }
  return Found;
}

bool lanesFill(const Program &P, const Kernel &K, const VarDecl *Array,
               ArrayRef<LoopPlan *> Loops) {
  bool IsFilled = false;
  for (const LoopPlan *Loop : Loops) {
    const Uses &Inside = collectUses(P, Loop->Loop);
    if (Inside.of(Array).empty())
      continue;
    TokenRange Text = P.Tokens.statement(Loop->Loop);
    if (Loop->Levels || Inside.Declared.contains(Array) ||
        llvm::any_of(K.Loops, [&](const LoopPlan &Inner) {
          return lists(Inner.Privates, {Array}) &&
                 Text.contains(P.Tokens.statement(Inner.Loop).First);
        }))
      return false;
    for (const Expr *Store : Inside.Stores)
      if (variableOf(rootOf(Store)) == Array && !movesWith(Store, *Loop))
        return false;
    IsFilled |= Inside.mayWrite(Array);
  }
  return IsFilled;
}

} // namespace offloadcc

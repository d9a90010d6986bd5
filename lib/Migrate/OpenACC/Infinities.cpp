#include "Infinities.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {

void learnOfInfinities(Unit &U) {
  for (const RawFile *File : U.Files.all())
    for (auto [Index, Word] : llvm::enumerate(File->Tokens))
      if (llvm::is_contained({"INFINITY", "infinity"}, Word.Text) ||
          Word.Text.starts_with("HUGE_VAL") ||
          Word.Text.starts_with("__builtin_inf") ||
          Word.Text.starts_with("__builtin_huge_val") ||
          (Word.Text == "/" && File->word(Index + 1).contains('.') &&
           File->word(Index + 1).trim("0.fFL").empty()))
        U.learn(Fact::UsesInfinity);
}

/// Whether, outside its region, \p Data is only ever set to finite constants.
static bool startsFinite(const Program &P, const Kernel &K,
                         const Reduction &Data) {
  const VarDecl *Variable = Data.Variable;
  const Stmt *Body = K.Region->Function->getBody();
  auto IsFinite = [&](const Expr *Value) {
    llvm::APFloat Number(0.0);
    return !Value->isValueDependent() &&
           Value->EvaluateAsFloat(Number, P.Context) && Number.isFinite();
  };
  return Variable && Variable->isLocalVarDecl() &&
         Variable->getType()->isRealFloatingType() &&
         !collectUses(P, Body).takesAddress(Variable) &&
         (!Variable->hasInit() || IsFinite(Variable->getInit())) &&
         llvm::all_of(statementsIn(P, Body), [&](const Stmt *S) {
           const auto *Set = dyn_cast<BinaryOperator>(S);
           return !Set || !Set->isAssignmentOp() ||
                  variableOf(Set->getLHS()) != Variable ||
                  IsFinite(Set->getRHS()) ||
                  mentionsVariable(Set->getRHS(), Variable);
         });
}

/// Given the operator, the type, the suffix of its functions and a sign.
static constexpr const char *InfiniteReduction =
    R"(/* OpenMP's '{0}' starts from a finite number, and so loses an infinity. */
#pragma omp declare reduction(device_{0} : {1} : \
    omp_out = f{0}{2}(omp_in, omp_out)) initializer(omp_priv = {3}INFINITY))";

std::string reductionOperator(Rewrite &Out, const Kernel &K,
                              const Reduction &Data) {
  std::string Plain = spelling(Data.Operator).str();
  const Type *Element =
      Data.type()->getPointeeOrArrayElementType()->getBaseElementTypeUnsafe();
  bool IsFloat = Element->isFloat32Type();
  if ((Plain != "min" && Plain != "max") ||
      (!IsFloat && !Element->isDoubleType()) ||
      !Out.U.knows(Fact::UsesInfinity) || startsFinite(Out.P, K, Data))
    return Plain;
  const char *Name = IsFloat ? "float" : "double";
  Out.include("<math.h>");
  Out.addHelper(fmt::format("device_{}_{}", Plain, Name),
                fmt::format(InfiniteReduction, Plain, Name, IsFloat ? "f" : "",
                            Plain == "min" ? "" : "-"));
  return "device_" + Plain;
}

} // namespace offloadcc::migrate

#include "Infinities.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {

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
                  holds(P, K.Region->Body, Set) ||
                  (Set->getOpcode() == BO_Assign && IsFinite(Set->getRHS()));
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
  const char *Suffix = Element->isFloat32Type()  ? "f"
                       : Element->isDoubleType() ? ""
                       : Element->isSpecificBuiltinType(BuiltinType::LongDouble)
                           ? "l"
                           : nullptr;
  if ((Plain != "min" && Plain != "max") || !Suffix ||
      startsFinite(Out.P, K, Data))
    return Plain;
  std::string Name = QualType(Element, 0).getCanonicalType().getAsString();
  Out.include("<math.h>");
  Out.addHelper(fmt::format("device_{}_{}", Plain, Name),
                fmt::format(InfiniteReduction, Plain, Name, Suffix,
                            Plain == "min" ? "" : "-"));
  return "device_" + Plain;
}

} // namespace offloadcc::migrate

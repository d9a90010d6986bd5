// Lowers `atomic` to the built-in functions that GCC and Clang share.
#include "offloadcc/Analysis/Syntax/Atomic.h"
#include "Lowering.h"

using namespace clang;

namespace offloadcc {
namespace {

/// The name of the instruction that does the whole update, or null.
const char *fetchOperation(const AtomicOperation &Atomic) {
  QualType Target = Atomic.Target->getType();
  if (!Target->isIntegerType() || Target->isBooleanType() ||
      Target->isEnumeralType() ||
      (Atomic.Value &&
       !Atomic.Value->IgnoreImpCasts()->getType()->isIntegerType()))
    return nullptr;
  switch (Atomic.Operator) {
  case BO_Add:
    return "add";
  case BO_Sub:
    return Atomic.ValueFirst ? nullptr : "sub";
  case BO_And:
    return "and";
  case BO_Or:
    return "or";
  case BO_Xor:
    return "xor";
  default:
    return nullptr;
  }
}

/// Whether the update adds or subtracts in the target's own floating type.
bool addsReals(const AtomicOperation &Atomic) {
  QualType Target =
      Atomic.Target->getType().getCanonicalType().getUnqualifiedType();
  QualType Value = Atomic.Value ? Atomic.Value->IgnoreImpCasts()
                                      ->getType()
                                      .getCanonicalType()
                                      .getUnqualifiedType()
                                : Target;
  return (Target->isSpecificBuiltinType(BuiltinType::Float) ||
          Target->isSpecificBuiltinType(BuiltinType::Double)) &&
         (Value == Target || Value->isIntegerType()) &&
         (Atomic.Operator == BO_Add ||
          (Atomic.Operator == BO_Sub && !Atomic.ValueFirst));
}

void update(Code &Out, const AtomicOperation &Atomic, bool MayUseTypes) {
  std::string Value = "1";
  if (Atomic.Value) {
    Out.line("const __typeof__({0} + 0) offloadcc_value = {0};",
             Out.spell(Atomic.Value));
    Value = "offloadcc_value";
  }
  std::string Compute = fmt::format(
      "offloadcc_new = {} {} {};", Atomic.ValueFirst ? Value : "offloadcc_old",
      BinaryOperator::getOpcodeStr(Atomic.Operator).str(),
      Atomic.ValueFirst ? "offloadcc_old" : Value);
  if (const char *Fetch = MayUseTypes ? fetchOperation(Atomic) : nullptr) {
    Out.line("offloadcc_old = __atomic_fetch_{}(offloadcc_target, {}, "
             "__ATOMIC_RELAXED);",
             Fetch, Value);
    Out.line("{}", Compute);
    return;
  }
  if (MayUseTypes && addsReals(Atomic)) {
    Out.line("offloadcc_new = {};", Value);
    Out.line("OFFLOADCC_FETCH_ADD_REAL(offloadcc_target, {}offloadcc_new, "
             "offloadcc_old);",
             Atomic.Operator == BO_Sub ? "-" : "");
    Out.line("{}", Compute);
    return;
  }
  Out.line(
      "__atomic_load(offloadcc_target, &offloadcc_old, __ATOMIC_RELAXED);");
  Out.line("do {}", Compute);
  Out.line(
      "while (!__atomic_compare_exchange(offloadcc_target, &offloadcc_old, "
      "&offloadcc_new, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED));");
}

} // namespace

void lowerAtomic(const Program &P, const Construct &Atomic, Edits &Changes,
                 PlanOptions Allowed, bool InKernel) {
  AtomicOperation Parts = *matchAtomic(Atomic);
  Code Out(P, InKernel ? &Changes : nullptr);
  // A false `if` permits a plain operation, and an atomic one does as well.
  std::string Target = Out.spell(Parts.Target);
  Out.line("{{");
  Out.line("__typeof__({0}) *offloadcc_target = &{0};", Target);
  Out.line("__typeof__(OFFLOADCC_RVALUE(*offloadcc_target)) offloadcc_old, "
           "offloadcc_new;");
  if (Parts.Kind == AtomicOperation::Read) {
    Out.line(
        "__atomic_load(offloadcc_target, &offloadcc_old, __ATOMIC_RELAXED);");
  } else if (Parts.Kind == AtomicOperation::Write) {
    Out.line("offloadcc_new = {};", Out.spell(Parts.Value));
    Out.line("{}", Parts.Captured
                       ? "__atomic_exchange(offloadcc_target, &offloadcc_new, "
                         "&offloadcc_old, __ATOMIC_RELAXED);"
                       : "__atomic_store(offloadcc_target, &offloadcc_new, "
                         "__ATOMIC_RELAXED);");
  } else {
    update(Out, Parts, Allowed.UseTypes);
  }
  if (Parts.Captured)
    Out.line("{} = offloadcc_{};", Out.spell(Parts.Captured),
             Parts.CapturesOld ? "old" : "new");
  Out.line("}}");
  Changes.replace(P.Tokens.statement(Atomic.Body), Out.str());
}

} // namespace offloadcc

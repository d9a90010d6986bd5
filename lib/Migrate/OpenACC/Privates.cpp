#include "Privates.h"
#include "Sections.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {

bool isMemberOfThis(const Expr *Data) {
  const auto *Member = dyn_cast<MemberExpr>(Data);
  return Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts());
}

bool isPrivateSection(const Private &Data) {
  return Data.Variable && Data.type()->isPointerType() && Data.isArray();
}

std::string privateItem(Rewrite &Out, const Private &Data) {
  if (!Data.Ref)
    return Data.Variable->getNameAsString();
  const Expr *Base = Data.Ref->Base.Value;
  if (!Data.Variable && (!isMemberOfThis(Base) ||
                         (Data.type()->isPointerType() && Data.isArray())))
    Out.decline(fmt::format("OpenMP cannot make the member '{}' private",
                            Data.Ref->Text),
                "use a local variable");
  return Out.text(Base);
}

bool isSharedCopy(const Kernel &K, const Private &Data) {
  return Data.Initialised && isPrivateSection(Data) &&
         llvm::none_of(K.Used.of(Data.Variable),
                       std::mem_fn(&Use::mayWriteTarget));
}

void addCopy(Rewrite &Out, const Construct &Owner, const Private &Data,
             Replacement &Block) {
  const Program &P = Out.P;
  const Dimension &Rows = Data.Ref->Dimensions.front();
  // The device may have no copy of what a region's own clause reads.
  if (Owner.isCompute())
    for (Operand Bound : {Rows.Start, Rows.Length})
      if (Bound &&
          (!variableOf(Bound.Value) || !isStable(P, Bound.Value, Owner.Body)))
        Out.evaluateOnce(Bound.Value);
  Section Part = sectionOf(Out, *Data.Ref);
  QualType Element = Data.type()->getPointeeType();
  if (Part.hasRowPointers() || Part.Dimensions.empty() || Rows.IsIndex ||
      Element->isVoidType() || Element.isConstQualified() ||
      (Data.Initialised && Element->isArrayType()))
    return Out.decline(
        fmt::format("OpenMP cannot make the section '{}' private",
                    Data.Ref->Text),
        "use an array, or give each iteration its own part of one");
  const Section::Bounds &Bounds = Part.Dimensions.front();
  std::string Name = Part.Base, Type = Out.typeName(Element, '*' + Name),
              Copy = Out.unusedName(Name + "_copy");
  if (Type.starts_with("__typeof__")) {
    std::string Short = Out.unusedName(Name + "_element");
    Block.Before.emplace_back(
        fmt::format("typedef {} {};", std::exchange(Type, Short), Short));
  }
  // A GPU has no arrays of variable length.
  if (valueOf(P, Rows.Length.Value)) {
    Block.Before.emplace_back(
        fmt::format("{} {}[{}];", Type, Copy, Bounds.Length));
  } else if (P.Context.getLangOpts().CPlusPlus) {
    Block.Before.emplace_back(
        fmt::format("{0} *{1} = new {0}[{2}];", Type, Copy, Bounds.Length));
    Block.After.emplace_back("delete[] " + Copy + ';');
  } else {
    Out.include("<stdlib.h>");
    Block.Before.emplace_back(
        fmt::format("{0} *{1} = malloc({2} * sizeof *{1});", Type, Copy,
                    Out.operand(Rows.Length.Value)));
    Block.After.emplace_back("free(" + Copy + ");");
  }
  if (std::string Index = Out.unusedName("at"); Data.Initialised)
    Block.Before.emplace_back(
        fmt::format("for (long {0} = 0; {0} < {1}; ++{0}) {2}[{0}] = {3}[{4}];",
                    Index, Out.operand(Rows.Length.Value), Copy, Name,
                    sumOf(Bounds.Start, Index)));
  Block.Before.emplace_back(fmt::format(
      "{} *{} = {}{};", Type, Name, Copy,
      Bounds.startsAtZero() ? "" : " - " + Out.operand(Rows.Start.Value)));
}

void surroundBody(Rewrite &Out, const CountedLoop &Loop, Replacement Block) {
  if (Block.Before.empty())
    return;
  const Stmt *First = Loop.For->getBody(), *Last = First;
  if (!Block.After.empty() && jumpsOf(Out.P, First).certain())
    Out.decline("a jump would pass the end of an iteration's private section",
                "give the section a constant length, or remove the jump");
  if (const auto *Body = dyn_cast<CompoundStmt>(First);
      Body && !Body->body_empty()) {
    First = Body->body_front();
    Last = Body->body_back();
  } else {
    Block.Before.insert(Block.Before.begin(), std::string("{"));
    Block.After.emplace_back("}");
  }
  Out.insertBefore(First, Block.Before, Rewrite::Outermost);
  if (!Block.After.empty())
    Out.insertAfter(Last, Block.After);
}

} // namespace offloadcc::migrate

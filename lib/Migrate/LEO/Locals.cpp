// LEO keeps a copy of each local variable on the device until its function
// returns. OpenMP keeps one only while it is mapped.
#include "Helpers.h"
#include "LEO.h"
#include "Queues.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

/// What one directive does with the device's copy of a variable.
struct Touch {
  const Construct *By;
  /// It may use the value that was there before.
  bool Inherits;
  bool Changes;
};

std::vector<Touch> touchesOf(const Program &P, const VarDecl *Variable,
                             const FunctionDecl *Function) {
  bool IsPointer = isDataPointer(objectType(Variable));
  std::vector<Touch> All;
  for (const Construct &D : P.Constructs) {
    if (D.Function != Function || !D.isLEO())
      continue;
    const Uses &Used = collectUses(P, D.Body);
    bool IsNamed = !Used.of(Variable).empty(),
         IsWritten = Used.mayWrite(Variable);
    bool IsListed = false, IsSentWhole = false, IsSent = false,
         IsFetched = false;
    for (const Listing &Item : listingsOf(D)) {
      const std::optional<DataRef> &Into = Item.By->With.Into;
      const Expr *There =
          Into && Item.By->copiesIn() ? Into->Base.Value : Item.base();
      if (variableOf(rootOf(There)) != Variable ||
          (variableOf(There) != Variable && isDataPointer(There->getType())))
        continue;
      IsListed = true;
      IsSent |= Item.By->copiesIn();
      IsFetched |= Item.By->copiesOut();
      IsSentWhole |=
          IsPointer ? Item.By->Kind != ClauseKind::NoCopy || Item.length()
                    : Item.By->copiesIn() && !Into &&
                          (!variableOf(There) ||
                           (!Item.length() && Item.Ref->Dimensions.empty()));
    }
    if (!IsListed && !IsNamed)
      continue;
    IsSentWhole |= !IsListed && !IsPointer;
    All.push_back({&D,
                   !IsSentWhole && (IsNamed || IsFetched) &&
                       !(D.Body && assignsFirst(P, D.Body, Variable)),
                   IsWritten || (!IsPointer && (IsSent || !IsListed))});
  }
  return All;
}

const Stmt *loopAround(const Program &P, const Construct &D,
                       const VarDecl *Variable) {
  const Stmt *Outermost = nullptr;
  for (const Stmt *S = D.Marker; S; S = P.parent(S, D.Function))
    if (isLoop(S) && !collectUses(P, S).Declared.contains(Variable))
      Outermost = S;
  return Outermost;
}

/// The statements of one block that hold all of \p Touches, and any loop that
/// repeats them.
ArrayRef<const Stmt *> lifetimeOf(const Program &P, ArrayRef<Touch> Touches,
                                  const VarDecl *Variable) {
  const Construct &First = *Touches.front().By, &Last = *Touches.back().By;
  const Stmt *Inner = loopAround(P, First, Variable);
  Inner = Inner ? Inner : First.Marker;
  for (const Stmt *Outer; (Outer = P.parent(Inner, First.Function));
       Inner = Outer)
    if (const auto *Block = dyn_cast<CompoundStmt>(Outer);
        Block && holds(P, Block, Last.Marker))
      return {llvm::find(Block->body(), Inner),
              llvm::find_if(Block->body(), [&](const Stmt *S) {
                return holds(P, S, Last.Marker);
              }) + 1};
  return {};
}

} // namespace

bool isKept(const Program &P, const VarDecl *Variable,
            const FunctionDecl *Function) {
  if (!Variable || Variable->isFileVarDecl())
    return false;
  std::vector<Touch> All = touchesOf(P, Variable, Function);
  return llvm::any_of(All, [&](const Touch &Reader) {
    const Stmt *Loop = loopAround(P, *Reader.By, Variable);
    return Reader.Inherits && llvm::any_of(All, [&](const Touch &Writer) {
             // A region that fills an array, and sends it back, starts afresh.
             if (&Writer == &Reader &&
                 llvm::any_of(listingsOf(*Reader.By, Variable),
                              [](const Listing &Item) {
                                return Item.By->copiesOut();
                              }) &&
                 !onlyAccumulates(P, Reader.By->Body, Variable))
               return false;
             return Writer.Changes &&
                    (Writer.By->Token < Reader.By->Token ||
                     Variable->isStaticLocal() ||
                     (Loop && holds(P, Loop, Writer.By->Marker)));
           });
  });
}

void keepLocal(Rewrite &Out, const Construct &D, const VarDecl *Variable,
               const std::string &Device) {
  const Program &P = Out.P;
  std::vector<Touch> All = touchesOf(P, Variable, D.Function);
  if (All.empty() || All.front().By != &D)
    return;
  std::string Name = Variable->getNameAsString();
  std::string Reason = fmt::format(
      "the device keeps its own '{}' from one directive to the next", Name);
  ArrayRef<const Stmt *> Lifetime = lifetimeOf(P, All, Variable);
  if (Variable->isStaticLocal())
    return Out.decline(Reason + ", and from one call to the next",
                       "move it to file scope");
  const Expr *Card = D.argument(ClauseKind::Target);
  if (llvm::any_of(All,
                   [&](const Touch &Each) {
                     const Expr *Other = Each.By->argument(ClauseKind::Target);
                     return Card && Other
                                ? !isSameExpression(Card, Other)
                                : valueOf(P, Card ? Card : Other)
                                          .value_or(Card != Other) > 0;
                   }) ||
      llvm::any_of(Lifetime, [&](const Stmt *S) {
        return !isStable(P, Card, S) ||
               llvm::any_of(collectUses(P, Card).Variables, [&](const Use &U) {
                 return collectUses(P, S).Declared.contains(U.Variable);
               });
      }))
    return Out.decline(Reason + ", and they may name different cards",
                       "send it with 'in' each time");
  if (Lifetime.empty() || llvm::any_of(Lifetime, [&](const Stmt *S) {
        return jumpsOf(P, S).certain();
      }))
    return Out.decline(Reason +
                           ", and a jump would pass the end of its mapping",
                       "send it with 'in' each time, or remove the jump");
  Pragma Enter = {"target enter data"}, Exit = {"target exit data"};
  for (Pragma *Each : {&Enter, &Exit})
    Each->add(Device.empty() ? "" : "device(" + Device + ')');
  // Of a pointer, the variable is kept and not its target.
  Enter.list("map(alloc: ", Name);
  Exit.list("map(release: ", Name);
  // LEO's copy starts as zero.
  Line Start =
      All.front().Inherits
          ? Line(callHelper(Out, Helper::CreateZeroed, {Name}, "", Device))
          : Line(Enter);
  Out.insertBefore(Lifetime.front(), {Start}, Rewrite::Outermost);
  Lines End = {Exit};
  if (llvm::any_of(All,
                   [&](const Touch &Each) { return isQueued(P, *Each.By); }))
    End.insert(End.begin(), Pragma{"taskwait"});
  Out.insertAfter(Lifetime.back(), End, Rewrite::Outermost);
}

void checkKeptPointer(Rewrite &Out, const Construct &D,
                      const VarDecl *Variable) {
  const Program &P = Out.P;
  const Construct *Last = nullptr;
  for (const Construct &Earlier : P.Constructs)
    if (Earlier.Function == D.Function && Earlier.Token < D.Token &&
        llvm::any_of(
            listingsOf(Earlier, Variable),
            [](const Listing &Item) {
              return Item.By->Kind != ClauseKind::NoCopy || Item.length();
            }))
      Last = &Earlier;
  if (!Last)
    return;
  const Stmt *Loop = loopAround(P, D, Variable);
  TokenRange Between = {Last->Token, Loop && !holds(P, Loop, Last->Marker)
                                         ? P.Tokens.statement(Loop).Last
                                         : D.Token};
  for (const Use &U : collectUses(P, D.Function->getBody()).of(Variable))
    if (U.mayWrite() && U.Where &&
        Between.contains(P.Tokens.indexOf(U.Where->getExprLoc())))
      Out.decline(
          fmt::format("the device's '{}' may differ from the host's here, "
                      "and OpenMP finds a buffer by the host's",
                      Variable->getNameAsString()),
          fmt::format("use another pointer, or 'in({} : length(0) "
                      "alloc_if(0) free_if(0))' if the host's is meant",
                      Variable->getNameAsString()));
}

} // namespace offloadcc::migrate

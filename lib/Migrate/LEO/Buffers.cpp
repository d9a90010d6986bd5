// The buffers behind pointers, which `alloc_if` and `free_if` make and free.
#include "EmptySections.h"
#include "Helpers.h"
#include "MovedPointers.h"
#include "Objects.h"
#include "Origins.h"
#include "Steps.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {

using CK = ClauseKind;

/// OpenMP attaches a pointer only when it maps the pointer or the target, and
/// it does not map a target that allocate() has aligned.
static void attachAligned(Steps &S, const Expr *Pointer, const Section &Buffer,
                          const std::string &Condition) {
  const Expr *Root = rootOf(Pointer);
  const VarDecl *Holder = variableOf(Root);
  if (variableOf(Pointer) && S.U.isDeclareTarget(Holder))
    S.Allocations.emplace_back(callAttach(
        S.Out, Buffer, Rewrite::both(S.Test, Condition), S.DeviceNumber));
  else if (Root != Pointer && !variableOf(Pointer) &&
           !isa<CXXThisExpr>(Pointer) &&
           (!classOf(Root) || S.U.knows(Fact::MappedWhole, classOf(Root)) ||
            S.U.isDeclareTarget(Holder) || isKept(S.P, Holder, S.D.Function)))
    S.Out.decline(fmt::format("the program relies on alignment, and OpenMP "
                              "would not attach an aligned '{}'",
                              Buffer.Base),
                  "give the region a plain pointer to that data");
}

/// OpenMP has one copy of each address, where LEO keeps a local apart from a
/// buffer that is made for a pointer into it.
static void checkKeptSource(Steps &S, const Expr *Pointer) {
  if (!declarationOf(Pointer))
    return;
  for (const ValueDecl *Source : sourcesOf(S.U, declarationOf(Pointer)))
    if (const auto *Local = dyn_cast<VarDecl>(Source);
        Local && !isDataPointer(objectType(Local)) &&
        isKept(S.P, Local, S.D.Function) && !S.isSent(Local))
      S.Out.decline(
          fmt::format("the device keeps its own '{}', and '{}' would have "
                      "another copy of that data",
                      Local->getNameAsString(), S.Out.text(Pointer)),
          "use one name for it on the device");
}

void translateBuffer(Steps &S, const Listing &Item, const DataRef &There) {
  const Clause &By = *Item.By;
  const Modifiers &With = By.With;
  S.Bounds.clear();
  When Allocates = S.whenOf(With.AllocIf, By.Kind != CK::NoCopy),
       Frees = S.whenOf(With.FreeIf, By.Kind != CK::NoCopy);
  Section Part = S.sectionOfItem(Item, There);
  if (Part.Dimensions.empty())
    return;
  if (Part.hasRowPointers())
    return S.Out.decline(
        fmt::format("'{}' has rows behind pointers", There.Text),
        "transfer the table, and then each row in a loop");
  if (isDataPointer(There.Base.Value->getType()->getPointeeType()) &&
      By.copiesIn())
    S.Out.note(
        fmt::format("the device gets the host's addresses in '{}'", Part.Base));
  bool IsEmpty =
      valueOf(S.P, Item.length()) == 0 || Part.Dimensions[0].Length == "0";
  bool IsOneElement = Part.Dimensions[0].Length == "1";
  if (!IsEmpty && !With.Into)
    guardAgainstNull(S.Out, There.Base.Value, Part);
  // A buffer starts where its pointer does.
  Section Buffer =
      With.Alloc ? sectionOf(S.Out, *With.Alloc) : Part.wholeRows();
  Section::Bounds &Rows = Buffer.Dimensions.front();
  if (!With.Alloc && !isa<CXXThisExpr>(There.Base.Value) && Allocates &&
      !Rows.startsAtZero())
    Rows = {"0", sumOf(Rows.Start, Rows.IsIndex ? "1" : Rows.Length)};
  bool In = By.copiesIn() && !IsEmpty, Back = By.copiesOut() && !IsEmpty;
  const VarDecl *Variable = variableOf(There.Base.Value);
  if (Allocates)
    checkKeptSource(S, There.Base.Value);
  if (Back && !With.Into && mayLeadToConstant(S.U, There.Base.Value))
    declineCopyToConstant(S.Out, Item);
  // One element must not stand for an array.
  bool MustBePresent = By.Kind != CK::NoCopy && !With.Length &&
                       There.Dimensions.empty() && IsOneElement &&
                       goesPastFirst(S.P, S.D.Body, There.Base.Value);
  bool Clears = Allocates == "" &&
                (In ? Buffer.str() != Part.str() : !S.isSent(Variable)) &&
                S.showsUnsetData(Variable, In);
  if (Variable && S.U.knows(Fact::Declared, Variable) && !Allocates &&
      !S.U.knows(Fact::Mapped, Variable))
    S.Out.decline(
        fmt::format("OpenMP sets the device's '{}' only when a buffer "
                    "is made through it",
                    Part.Base),
        "pass the pointer to the functions that use it");

  if (S.U.knows(Fact::ReliesOnAlignment) && !MustBePresent) {
    const Expr *Align = With.Align ? With.Align->Base.Value : nullptr;
    llvm::append_range(S.Repeated, S.Bounds);
    if (When Condition = std::exchange(Allocates, {})) {
      S.Allocations.push_back(allocate(
          S, {Buffer, *Condition, Align ? S.Out.text(Align) : "", Clears}));
      attachAligned(S, There.Base.Value, Buffer, *Condition);
    }
    if (When Condition = std::exchange(Frees, {}))
      S.Releases.push_back(release(S, {Buffer, *Condition}));
  } else if (Clears) {
    S.clear(Buffer);
  }
  if (!With.Into && (S.RunsCode || Frees != "") &&
      attachListed(S.Out, Item, Part, S.Test, S.DeviceNumber, S.Sends))
    llvm::append_range(S.Repeated, S.Bounds);
  bool IsOneMap =
      Part.isContiguous() && !With.Into && !S.isListedTwice(Item, Part);
  if (S.RunsCode && IsOneMap && Allocates == "" && Frees == "") {
    if (Buffer.str() != Part.str() && !S.Cleared.has(Buffer.str())) {
      S.Around.add({Buffer.str()});
      llvm::append_range(S.Repeated, S.Bounds);
    }
    return S.Data.add({Part.str(), In, Back, true, MustBePresent});
  }
  if (MustBePresent && Allocates)
    S.Out.decline(
        fmt::format("the region indexes '{}', which has no length", Part.Base),
        "give it 'length(count)'");
  if (Allocates || Frees || !IsOneMap)
    llvm::append_range(S.Repeated, S.Bounds);
  bool IsBuffer = IsOneMap && Buffer.str() == Part.str();
  bool EntersIn = In && IsBuffer && Allocates == "";
  bool ExitsBack = Back && IsBuffer && Frees == "";
  if (Allocates)
    S.Enters[*Allocates].add({Buffer.str(), EntersIn, false, true});
  if (Frees)
    S.Exits[*Frees].add({Buffer.str(), false, ExitsBack, true});
  if (With.Into)
    return S.copyInto(Item, Part);
  In &= !EntersIn;
  Back &= !ExitsBack;
  if (S.RunsCode && IsOneMap &&
      (In || Back || !Part.Dimensions[0].startsAtZero()))
    S.Data.add({Part.str(), In, Back, true});
  else
    S.update(Part, In, Back);
}

} // namespace offloadcc::migrate

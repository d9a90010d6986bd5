// Sorts the items of a LEO directive by what they name; see Steps.h.
#include "DeviceCode.h"
#include "MovedPointers.h"
#include "Steps.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

using CK = ClauseKind;

void translateItem(Steps &S, const Listing &Item) {
  const Modifiers &With = Item.By->With;
  if (With.TargetPtr)
    return S.Out.decline("OpenMP has no 'targetptr'",
                         "use 'omp_target_alloc' and 'is_device_ptr'");
  const DataRef &There =
      With.Into && Item.By->copiesIn() ? *With.Into : *Item.Ref;
  if (!With.Extent.empty())
    return translateRows(S, Item, There);
  const Expr *Base = There.Base.Value;
  bool IsHandle = Base->getType()->isVoidPointerType() && !With.Length;
  const VarDecl *Variable = variableOf(Base);
  bool IsOwnValue = Item.By->Kind == CK::NoCopy && !With.Length &&
                    !With.AllocIf && !With.FreeIf && There.Dimensions.empty();
  if (Base->getType()->isFunctionPointerType())
    return S.Out.decline(
        fmt::format("'{}' points at a function of the host's", There.Text),
        "call the function by name, choosing it with a 'switch' if need be");
  if (!isDataPointer(Base->getType()) || IsHandle)
    return translateVariable(S, Item, There);
  if (Variable && isKept(S.P, Variable, S.D.Function)) {
    if (!IsOwnValue)
      S.Out.decline(fmt::format("a region sets '{}' for later ones, and this "
                                "clause also gives it a buffer",
                                There.Text),
                    "use two pointers");
    return S.keepPointer(Variable);
  }
  if (IsOwnValue && Variable && !S.Used.of(Variable).empty())
    checkKeptPointer(S.Out, S.D, Variable);
  if (!IsOwnValue)
    translateBuffer(S, Item, There);
}

} // namespace

void translateOffload(Rewrite &Out, const ConstructPlan &Plan, Style How) {
  Steps S(Out, Plan, How);
  const Construct &D = S.D;
  if (D.has(CK::Stream))
    Out.decline("OpenMP has nothing like 'stream'", "use 'signal' and 'wait'");
  if (Out.P.Opts.Managed)
    Out.decline("under -gpu=managed OpenMP shares all memory, and LEO's "
                "devices have their own",
                "migrate this file without that option");
  for (const Listing &Item : listingsOf(D))
    translateItem(S, Item);
  if (S.RunsCode) {
    checkDeviceCode(Out, D);
    checkAlignedVariables(S);
    translateImplicitData(S);
    keepHostPointers(Out, *S.K, S.Data);
  }
  S.write();
}

} // namespace offloadcc::migrate

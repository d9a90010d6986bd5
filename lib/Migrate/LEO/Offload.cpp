// Sorts the items of a LEO directive by what they name; see Steps.h.
#include "DeviceCode.h"
#include "Steps.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

using CK = ClauseKind;

void checkAlignment(Steps &S, const Listing &Item) {
  for (const RawFile *File : S.U.Files.all())
    for (auto [Index, Word] : llvm::enumerate(File->Tokens))
      if (((Word.Text == "aligned" && Word.InDirective &&
            File->word(Index + 1) == "(" &&
            File->directiveAt(Word.Offset)->word(1) == "omp") ||
           Word.Text == "__builtin_assume_aligned" ||
           (Word.Text.starts_with("_mm") && Word.Text.contains("_load_") &&
            !Word.Text.starts_with("_mm_"))) &&
          !S.U.Files.isSkipped(*File, Word.Offset))
        return S.Out.decline(
            fmt::format(
                "OpenMP cannot align the device's '{}', and the program "
                "relies on alignment with '{}'",
                Item.Ref->Text, Word.Text.str()),
            "drop that promise, or use 'omp_target_alloc'");
}

void translateItem(Steps &S, const Listing &Item) {
  const Modifiers &With = Item.By->With;
  if (With.TargetPtr || !With.Extent.empty())
    return S.Out.decline(
        fmt::format("OpenMP has no '{}'",
                    With.TargetPtr ? "targetptr" : "extent"),
        With.TargetPtr ? "use 'omp_target_alloc' and 'is_device_ptr'"
                       : "transfer the table, and then each row in a loop");
  if (With.Align)
    checkAlignment(S, Item);
  const DataRef &There =
      With.Into && Item.By->copiesIn() ? *With.Into : *Item.Ref;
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

void translateOffload(Rewrite &Out, const ConstructPlan &Plan) {
  Steps S(Out, Plan);
  const Construct &D = S.D;
  for (CK Kind : {CK::Status, CK::Stream})
    if (const Clause *C = D.find(Kind))
      Out.decline(fmt::format("OpenMP has nothing like '{}'", C->Name),
                  Kind == CK::Status
                      ? "test 'omp_get_num_devices' before the directive"
                      : "use 'signal' and 'wait'");
  for (const Listing &Item : listingsOf(D))
    translateItem(S, Item);
  if (S.RunsCode) {
    checkDeviceCode(Out, D);
    translateImplicitData(S);
  }
  S.write();
}

} // namespace offloadcc::migrate

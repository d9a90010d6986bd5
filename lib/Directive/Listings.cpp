#include "offloadcc/Directive/Listings.h"

using namespace clang;

namespace offloadcc {
namespace {

std::vector<Listing> onlyOf(std::vector<Listing> All, DataName Data) {
  std::erase_if(All, [&](const Listing &Item) {
    if (const auto *Variable = std::get_if<const VarDecl *>(&Data))
      return !*Variable || variableOf(Item.base()) != *Variable;
    return !isSameExpression(Item.base(), std::get<const Expr *>(Data));
  });
  return All;
}

bool isInScope(const Program &P, const Construct &Declare,
               const Construct &Where) {
  return !Declare.Function ||
         (Declare.Function == Where.Function && Declare.Token < Where.Token &&
          P.Tokens.statement(P.parent(Declare.Marker, Declare.Function))
              .contains(Where.Token));
}

} // namespace

const Expr *Listing::length() const {
  return Ref->Dimensions.empty() ? By->With.Length.Value
                                 : Ref->Dimensions.front().Length.Value;
}

bool Listing::isPlain() const {
  const Modifiers &With = By->With;
  auto IsDefault = [&](const std::optional<DataRef> &Condition) {
    bool Value = false;
    return !Condition || (In->Function && Condition->Dimensions.empty() &&
                          Condition->Base.Value->EvaluateAsBooleanCondition(
                              Value, In->Function->getASTContext()) &&
                          Value);
  };
  return IsDefault(With.AllocIf) && IsDefault(With.FreeIf) && !With.Into &&
         !With.Alloc && With.Extent.empty() && !With.TargetPtr &&
         By->Kind != ClauseKind::NoCopy;
}

std::vector<Listing> listingsOf(const Construct &C) {
  std::vector<Listing> All;
  for (auto [By, Ref] : C.items())
    if (By.mapsData())
      All.push_back({&C, &By, &Ref});
  return All;
}

std::vector<Listing> listingsOf(const Construct &C, DataName Data) {
  return onlyOf(listingsOf(C), Data);
}

std::vector<Listing> listingsInForce(const Program &P, const Construct &Where) {
  std::vector<Listing> All;
  for (const Construct *Holder = &Where; Holder; Holder = Holder->Parent)
    llvm::append_range(All, listingsOf(*Holder));
  for (const Construct *Declare : P.Declares)
    if (Declare != &Where && isInScope(P, *Declare, Where))
      llvm::append_range(All, listingsOf(*Declare));
  return All;
}

std::vector<Listing> listingsCovering(const Program &P, const Construct &Where,
                                      DataName Data) {
  return onlyOf(listingsInForce(P, Where), Data);
}

const Clause *clauseCovering(const Program &P, const Construct &Where,
                             DataName Data) {
  std::vector<Listing> All = listingsCovering(P, Where, Data);
  return All.empty() ? nullptr : All.front().By;
}

} // namespace offloadcc

// -Woffload-unsent-member: a region follows a member pointer whose target no
// clause sends.
#include "Rules.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

/// Whether anything in the file could give \p Field a device address.
bool mayBeSetForDevice(FileFacts &Code, const FieldDecl *Field) {
  const Program &P = Code.P;
  if (Code.mapsByRoutine())
    return true;
  for (const Construct &C : P.Constructs) {
    for (const Listing &Item : listingsOf(C))
      if (declarationOf(Item.base()) == Field ||
          (Item.By->With.Into &&
           declarationOf(Item.By->With.Into->Base.Value) == Field))
        return true;
    bool Assigned = false;
    if (C.isCompute() || C.Kind == DirectiveKind::HostData)
      forEachStatement(P, C.Body, [&](const Stmt *S) {
        Assigned |= assignedBy(S) && declarationOf(assignedBy(S)) == Field;
      });
    if (Assigned || C.has(ClauseKind::DevicePtr))
      return true;
    if (C.isCompute() &&
        llvm::any_of(Code.accessesOf(C).All, [&](const Access &One) {
          return One.Writes && !One.Where.Selectors.empty() &&
                 One.Where.Selectors.back().Field == Field;
        }))
      return true;
  }
  return false;
}

/// Whether the member's value is the host's own, as far as \p Function shows.
bool holdsHostAddress(FileFacts &Code, const FieldDecl *Field,
                      const Construct &Region) {
  return llvm::all_of(
      Code.usesIn(Region.Function).Sources.lookup(Field), [&](const Expr *E) {
        E = E->IgnoreParenCasts();
        if (const auto *Call = dyn_cast<CallExpr>(E))
          return isLibraryFunction(Code.P, Call->getDirectCallee());
        // OpenACC attaches a member whose target is present.
        return Region.isLEO() || (!clauseCovering(Code.P, Region, E) &&
                                  (isa<CXXNewExpr, DeclRefExpr>(E)));
      });
}

} // namespace

void lintMembersAreSent(FileFacts &Code, const Construct &Region) {
  const Program &P = Code.P;
  llvm::SmallPtrSet<const Origin *, 4> Seen;
  for (const Access &One : Code.accessesOf(Region).All) {
    const Origin *From = One.Where.From;
    const auto *Member =
        From ? dyn_cast_or_null<MemberExpr>(dataOf(*From)) : nullptr;
    const auto *Field =
        Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
    const Expr *Root = Field ? rootOf(Member) : nullptr;
    if (!Root || One.Conditional || !Seen.insert(From).second)
      continue;
    std::vector<Listing> Holder = listingsCovering(Code.P, Region, Root);
    // Only a copy made here shows that no other file has attached the member.
    bool CopiedHere =
        Holder.empty()
            ? Root->getType()->isRecordType() &&
                  Code.usesIn(Region.Function)
                      .Variables.Locals.contains(variableOf(Root))
            : Holder.back().By->copiesIn() && Holder.back().isPlain();
    if (!CopiedHere || (!Region.isLEO() && Code.mayBeResident(Root, Region)) ||
        mayBeSetForDevice(Code, Field) ||
        !holdsHostAddress(Code, Field, Region))
      continue;
    std::string Name = P.text(Member);
    P.Diags.warn(
        Warning::UnsentMember, One.Site->getSourceRange(),
        fmt::format("the device follows '{}', but what it points to is "
                    "never sent",
                    Name));
    if (!Holder.empty())
      Code.noteListing(Holder.back());
    P.Diags.note(
        Region.Location,
        fmt::format("copying '{}' copies only the pointer; add '{}' too",
                    P.text(Root),
                    Region.isLEO() ? "inout(" + Name + " : length(count))"
                                   : "copy(" + Name + "[0:count])"));
  }
}

} // namespace offloadcc::rules

// Where a mapping would end at another time under OpenMP. OpenACC counts the
// references of constructs apart from those of `enter data`, and drops the
// latter at a shutdown. OpenMP has one count, and no shutdown.
#include "OpenACC.h"
#include "Origins.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Analysis/Syntax/DataRoutines.h"
#include "offloadcc/Directive/Listings.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

using DK = DirectiveKind;

/// One item of an `enter data` or an `exit data`, or a routine that does as
/// they do.
struct Reference {
  const Expr *Data;
  const Stmt *Where;
  FilePlace Place;
  const FunctionDecl *In;
  bool Enters, Finalizes;
};

FilePlace placeOf(const Unit &U, const Construct &D) {
  return PragmaSite(U.Files, U.P.Tokens, D.Token).Place;
}

std::vector<Reference> findReferences(const Unit &U) {
  std::vector<Reference> All;
  for (const Construct &D : U.P.Constructs)
    if (D.Kind == DK::EnterData || D.Kind == DK::ExitData)
      for (const Listing &Item : listingsOf(D))
        All.push_back({Item.base(), D.Marker, placeOf(U, D), D.Function,
                       D.Kind == DK::EnterData, D.has(ClauseKind::Finalize)});
  for (auto [Call, In] : U.Calls) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || !Callee->getIdentifier() || !Call->getNumArgs() ||
        !U.isOurs(Callee->getLocation()))
      continue;
    StringRef Name = Callee->getName();
    bool Enters = dataRoutineOf(Callee) == DataRoutine::Maps;
    if (Enters || Name.starts_with("acc_copyout") ||
        Name.starts_with("acc_delete"))
      All.push_back({arrayOf(Call->getArg(0)), Call,
                     U.Files.placeOf(Call->getBeginLoc()), In, Enters,
                     Name.contains("finalize")});
  }
  return All;
}

bool mayBeSameData(const Unit &U, const Expr *First, const Expr *Second) {
  const ValueDecl *One = declarationOf(First), *Other = declarationOf(Second);
  return isSameExpression(First, Second) ||
         (One && Other && llvm::any_of(sourcesOf(U, One), [&](auto *Source) {
            return llvm::is_contained(sourcesOf(U, Other), Source);
          }));
}

bool mayRunInside(const Unit &U, const Reference &Exit, const Construct &D) {
  bool Found = Exit.In == D.Function && holds(U.P, D.Body, Exit.Where);
  forEachCallee(U.P, collectUses(U.P, D.Body), [&](const FunctionDecl &Callee) {
    Found |= declaresSameEntity(&Callee, Exit.In);
    return U.isUsers(&Callee);
  });
  return Found;
}

void checkExit(Unit &U, const Reference &Exit, ArrayRef<Reference> All) {
  bool IsBalanced =
      !Exit.Finalizes && llvm::any_of(All, [&](const Reference &Other) {
        return Other.Enters && mayBeSameData(U, Other.Data, Exit.Data);
      });
  for (const Construct &D : U.P.Constructs)
    if (D.Kind == DK::Data && !IsBalanced &&
        llvm::any_of(listingsOf(D),
                     [&](const Listing &Item) {
                       // What is only `present` was entered in another file.
                       return (Exit.Finalizes || Item.By->allocates()) &&
                              mayBeSameData(U, Item.base(), Exit.Data);
                     }) &&
        mayRunInside(U, Exit, D))
      U.decline(Exit.Place,
                fmt::format("OpenMP would also end the mapping of '{}' that "
                            "a data construct around this holds",
                            U.P.text(Exit.Data)),
                "exit as often as the data entered, without 'finalize'");
}

/// Whether \p Function may reach a directive after \p Point.
bool usesDeviceAfter(const Unit &U, const Stmt *Point,
                     const FunctionDecl *Function) {
  const Program &P = U.P;
  unsigned From = P.Tokens.statement(Point).Last + 1;
  for (const Stmt *S = Point; S; S = P.parent(S, Function))
    if (isLoop(S))
      From = P.Tokens.statement(S).First;
  const Uses &Used = collectUses(P, Function->getBody());
  return llvm::any_of(Used.Constructs,
                      [&](const Construct *D) {
                        return D->Token >= From && D->Kind != DK::Shutdown;
                      }) ||
         llvm::any_of(Used.Calls, [&](const CallSite &Call) {
           const FunctionDecl *Callee = Call.second;
           return Callee &&
                  P.Tokens.indexOf(Call.first->getBeginLoc()) >= From &&
                  (U.knows(Fact::Offloads, Callee) ||
                   (U.isOurs(Callee->getLocation()) &&
                    !StringRef(Callee->getNameAsString())
                         .contains("shutdown")));
         });
}

void checkShutdowns(Unit &U) {
  auto Check = [&](const Stmt *Point, const FunctionDecl *In,
                   const FilePlace &Place) {
    bool IsNew = U.learn(Fact::ShutsDown, In);
    if (U.knows(Fact::EntersData) && usesDeviceAfter(U, Point, In))
      U.decline(Place,
                "this shutdown drops the data that has entered, and OpenMP "
                "would keep it for the directives that follow",
                "exit that data, and remove the shutdown");
    return IsNew;
  };
  for (const Construct &D : U.P.Constructs)
    if (D.Kind == DK::Shutdown && D.Function)
      Check(D.Marker, D.Function, placeOf(U, D));
  for (bool Grew = true; std::exchange(Grew, false);)
    for (auto [Call, In] : U.Calls)
      if (const FunctionDecl *Callee = Call->getDirectCallee();
          In && Callee &&
          (callsLibrary(*Call, {"acc_shutdown", "acc_shutdown_device"}) ||
           (U.isUsers(Callee) && U.knows(Fact::ShutsDown, Callee))))
        Grew |= Check(Call, In, U.Files.placeOf(Call->getBeginLoc()));
}

} // namespace

void checkLifetimes(Unit &U) {
  if (U.P.Opts.Managed)
    return;
  std::vector<Reference> All = findReferences(U);
  for (const Reference &Each : All)
    if (Each.Enters)
      U.learn(Fact::EntersData);
    else
      checkExit(U, Each, All);
  checkShutdowns(U);
}

} // namespace offloadcc::migrate

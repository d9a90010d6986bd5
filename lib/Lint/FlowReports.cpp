#include "FlowReports.h"
#include "FlowQueries.h"
#include "ParallelLoops.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {

void reportUnset(FileFacts &Code, const FlowReport &About, const Expr *Read) {
  const Program &P = Code.P;
  const Listing &Item = *About.Item;
  P.Diags.warn(Warning::Uninitialized, Read->getSourceRange(),
               fmt::format("the device reads '{}' before anything has been "
                           "sent or written there",
                           P.text(About.Name)));
  Code.noteListing(Item);
  bool Returns = Item.By->copiesOut();
  std::string Better = Item.In->isLEO() ? (Returns ? "inout" : "in")
                                        : (Returns ? "copy" : "copyin");
  SourceLocation Name = Item.By->Range.getBegin();
  P.Diags.note(Name, fmt::format("use '{}' to send the host's values", Better),
               Item.By->Refs.size() == 1 && Returns && Name.isFileID()
                   ? FixItHint::CreateReplacement(Name, Better)
                   : FixItHint());
}

void reportHostRead(FileFacts &Code, const FlowReport &About, const Expr *Read,
                    const Expr *Name) {
  const Program &P = Code.P;
  bool IsLEO = About.Cause->isLEO();
  if (About.Kind == DataState::InFlight) {
    P.Diags.warn(Warning::MissingWait, Read->getSourceRange(),
                 fmt::format("'{}' is read before the transfer that fills it "
                             "has been waited for",
                             P.text(Name)));
    P.Diags.note(queueOf(*About.Cause)->Range, "the transfer starts here");
    P.Diags.note(Read->getSourceRange(),
                 IsLEO ? "put '#pragma offload_wait' for its signal before this"
                       : "put '#pragma acc wait' before this");
    return;
  }
  P.Diags.warn(Warning::LostResult, Read->getSourceRange(),
               fmt::format("the host reads '{}', but the device's result was "
                           "never copied back",
                           P.text(Name)));
  P.Diags.note(About.Write->Site->getSourceRange(),
               "the device writes it here");
  if (!About.Item) {
    bool WouldRace = independentLoopAround(P, *About.Cause, About.Write->Site);
    P.Diags.note(
        About.Cause->Location,
        fmt::format("a scalar in no clause is 'firstprivate' here; {}",
                    WouldRace
                        ? "give it a 'reduction', as the iterations would race "
                          "on one shared copy"
                        : fmt::format("add 'copy({})'", P.text(About.Name))));
    return;
  }
  Code.noteListing(*About.Item);
  bool IsStillThere = !About.Item->In->takesStatement() ||
                      About.Item->By->Kind == ClauseKind::Present ||
                      About.Item->By->copiesOut();
  P.Diags.note(About.Item->By->Range,
               IsLEO ? "return it with 'out' or 'inout'"
               : IsStillThere
                   ? "it stays on the device; fetch it with 'update self' first"
                   : "return it with 'copy' or 'copyout', or 'update self'");
}

static std::string adviceToWait(const Construct &C) {
  return C.Kind == DirectiveKind::Data
             ? "put '#pragma acc wait' at the end of this construct"
             : "add 'wait' here, or use the same queue";
}

void reportEarlyCopy(FileFacts &Code, const FlowReport &About,
                     const Listing &Copy) {
  const Program &P = Code.P;
  P.Diags.warn(Warning::MissingWait, Copy.Ref->Range,
               fmt::format("'{}' is copied back while a queued region may "
                           "still be writing it",
                           P.text(Copy.base())));
  P.Diags.note(queueOf(*About.Cause)->Range, "the region is queued here");
  P.Diags.note(Copy.In->Location, adviceToWait(*Copy.In));
}

void reportEarlyEnd(FileFacts &Code, const FlowReport &About,
                    const Listing &End) {
  const Program &P = Code.P;
  P.Diags.warn(Warning::Portability, End.Ref->Range,
               fmt::format("another compiler may free '{}' on the device while "
                           "a queued region still uses it",
                           P.text(End.base())));
  P.Diags.note(queueOf(*About.Cause)->Range, "the region is queued here");
  P.Diags.note(End.In->Location, adviceToWait(*End.In));
}

} // namespace offloadcc::rules

#include "RaceMarkers.h"
#include "offloadcc/races.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offloadcc {

/// Those that are passed to the runtime, outermost first.
static ArrayRef<CountedLoop> namedLoops(const RaceWatch &Watch) {
  return ArrayRef(Watch.Nest)
      .take_back(Watch.HasIntegerIndices ? OFFLOADCC_RACE_INDICES : 0);
}

static std::string beginCall(const Scope &S, const LoopPlan &Loop) {
  std::vector<StringRef> Indices;
  for (const CountedLoop &Counted : namedLoops(*Loop.Watch))
    Indices.push_back(Counted.Index->getName());
  std::vector<std::string> Flags;
  if (Loop.Watch->SharesGangArrays)
    Flags.emplace_back("OFFLOADCC_LOOP_LANES");
  if (Loop.Watch->IsGangLoop)
    Flags.emplace_back("OFFLOADCC_LOOP_GANGS");
  PresumedLoc Place =
      S.P.Context.getSourceManager().getPresumedLoc(Loop.Written->Location);
  return fmt::format("offloadcc_race_begin_loop({}, {}, {}, {}, {})",
                     joinFlags(Flags), stringLiteral(Place.getFilename()),
                     Place.getLine(), stringLiteral(llvm::join(Indices, " ")),
                     stringLiteral(llvm::join(S.K.RaceExempt, " ")));
}

void watchLoop(Scope &S, const LoopPlan &Loop, Code &Open, Code &Close) {
  if (!Loop.Watch)
    return;
  const RaceWatch &Watch = *Loop.Watch;
  if (!Watch.IsOutermost) {
    Open.line("if (offloadcc_watched) {};", beginCall(S, Loop));
  } else if (Watch.Unless.empty()) {
    Open.line("const int offloadcc_watched = {};", beginCall(S, Loop));
  } else {
    Open.line("const offloadcc_inferred offloadcc_independent = !!({});",
              Open.spell(Watch.Unless));
    Open.line("const int offloadcc_watched = !offloadcc_independent && {};",
              beginCall(S, Loop));
  }
  for (const VarDecl *Variable : Watch.GangData) {
    QualType Type = objectType(Variable);
    std::string Name = S.nameOf({Variable});
    Open.line("if (offloadcc_watched) offloadcc_race_local(OFFLOADCC_GANG_{}, "
              "{}, sizeof({}));",
              Type->isScalarType() ? "SCALAR" : "ARRAY",
              Type->isArrayType() ? Name : "__builtin_addressof(" + Name + ")",
              S.typeOf({Variable}));
  }
  Close.line("if (offloadcc_watched) offloadcc_race_end_loop();");
}

std::string sharingCondition(const LoopPlan &Loop) {
  if (!Loop.Watch || !Loop.Watch->UsesOneGang)
    return "";
  return Loop.Watch->Unless.empty() ? "0" : "offloadcc_independent";
}

std::string iterationMarker(const Scope &S, const LoopPlan &Loop) {
  if (!Loop.Watch)
    return "";
  std::vector<std::string> Values;
  for (const CountedLoop &Counted : llvm::reverse(namedLoops(*Loop.Watch)))
    Values.push_back("(offloadcc_index)" + S.nameOf({Counted.Index}));
  Values.resize(OFFLOADCC_RACE_INDICES, "0");
  return fmt::format(" OFFLOADCC_ITERATION(offloadcc_watched, {}) ",
                     fmt::join(Values, ", "));
}

void watchPrivate(Scope &S, const Private &Data, const std::string &First,
                  const std::string &Size, Code &Open) {
  if (!S.P.Opts.FindsRaces || !S.L.Allowed.UseTypes)
    return;
  QualType Type = Data.type();
  if (!Data.isArray() && Type->isScalarType()) {
    if (Data.Ref && !Data.Initialised && !Type.isConstant(S.P.Context))
      Open.line("offloadcc_race_unset_scalar({});", First);
    return;
  }
  QualType Element = S.P.Context.getBaseElementType(
      Type->isPointerType() ? Type->getPointeeType() : Type);
  bool IsUnset =
      Element.isTrivialType(S.P.Context) && !Type.isConstant(S.P.Context);
  for (const LoopPlan &Loop : S.K.Loops)
    if (Loop.Watch &&
        llvm::is_contained(llvm::make_pointer_range(Loop.Privates), &Data))
      Open.line("if (offloadcc_watched) "
                "offloadcc_race_local(OFFLOADCC_{}_ARRAY, {}, {});",
                IsUnset ? "UNSET" : "PRIVATE",
                Data.isArray() ? First
                               : "__builtin_addressof(" + S.nameOf(Data) + ")",
                Size);
}

void watchRegion(Scope &S) {
  Edits &Changes = S.L.Out.Changes;
  if (S.K.ComparesGangLoops) {
    Code Open(S.P), Close(S.P);
    Open.line("{{");
    Open.line("const int offloadcc_compared = offloadcc_race_begin_region();");
    Close.line("if (offloadcc_compared) offloadcc_race_end_region();");
    Close.line("}}");
    Changes.surround(S.K.Tokens, Open.str() + ' ', Close.str());
  }
  for (const auto &[Team, Condition] : llvm::reverse(S.K.IndependentTeams)) {
    Code Open(S.P, &Changes), Close(S.P, &Changes);
    Open.line("{{");
    Open.line("offloadcc_race_skip_teams(!!({}));",
              Condition.empty() ? "1" : Open.spell(Condition));
    Close.line("offloadcc_race_skip_teams(0);");
    Close.line("}}");
    Changes.surround(S.P.Tokens.statement(Team), Open.str() + ' ', Close.str());
  }
}

} // namespace offloadcc

// Lowers each construct in turn, and puts the results together.
#include "Variants.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace offloadcc {

static TokenRange rangeOf(const Program &P, const Construct &D) {
  return {D.Token, D.Body ? P.Tokens.statement(D.Body).Last
                          : P.Tokens.pragma(D.Token).Last};
}

TokenRange Lowering::range() const { return rangeOf(P, D); }

void Lowering::closeBlock() const {
  Code Close(P);
  Close.line("}}");
  Out.Changes.surround(range(), "", Close.str());
}

std::string Lowering::site(Code &Host) const {
  PresumedLoc Place =
      P.Context.getSourceManager().getPresumedLoc(P.Tokens.location(D.Token));
  std::string Site = Host.fresh("here");
  Host.line("static const offloadcc_site {} = OFFLOADCC_SITE({}, {}, {});",
            Site, stringLiteral(Place.getFilename()), Place.getLine(),
            D.Function ? "__func__" : "\"\"");
  return "&" + Site;
}

namespace {

class Rewriter {
public:
  Rewriter(const Program &P, const ProgramPlan &Plan, Edits Given,
           InstantiationTests &Tests)
      : P(P), Sources(P.Context.getSourceManager()), Plan(Plan), Tests(Tests),
        Result{.Changes = std::move(Given),
               .Interfaces = interfacesOf(P, Plan)},
        Changes(Result.Changes) {}

  Lowered run() {
    // An inner directive's edits are part of the text that an outer one moves.
    for (const auto &[Token, Directive] : llvm::reverse(Plan.Directives))
      lower(Directive);
    for (const auto &[Brace, NeedsThis] : Frames)
      declareFrame(Brace, NeedsThis);
    for (const auto &[Brace, Kernels] : Functions)
      for (const std::string &Text : llvm::reverse(Kernels))
        Changes.surround({Brace, Brace}, "", Text);
    if (Tests.markCount())
      Result.Declarations += "#include <offloadcc/variants.h>\n";
    if (P.Opts.Managed)
      Result.Declarations += announceManagedMemory();
    return std::move(Result);
  }

private:
  static std::string announceManagedMemory() {
    return "__attribute__((constructor)) static void offloadcc_manage(void) {\n"
           "  static const offloadcc_site site = OFFLOADCC_SITE(\"\", 0, "
           "\"\");\n"
           "  const offloadcc_acc_directive none = {\n"
           "      .site = &site, .flags = OFFLOADCC_MANAGED, "
           "OFFLOADCC_SYNCHRONOUS};\n"
           "  offloadcc_acc_declare(&none);\n}\n";
  }

  bool isInOneFile(const Lowering &L) const {
    auto FileOf = [&](unsigned Index) {
      return Sources.getFileID(
          Sources.getExpansionLoc(P.Tokens.location(Index)));
    };
    if (!L.D.Body || L.D.Kind == DirectiveKind::Data ||
        FileOf(P.Tokens.statement(L.D.Body).First) == FileOf(L.range().Last))
      return true;
    P.Diags.error(
        L.D.Location,
        "this directive's statement must end in the file where it starts");
    return false;
  }

  Variants lowerAll(const DirectivePlan &Directive,
                    const std::deque<ConstructPlan> &Instances) {
    Variants Results;
    for (const ConstructPlan &Instance : Instances) {
      const Construct &D = *Instance.Source;
      Output Out;
      Lowering L{P,
                 D,
                 Instance.Region,
                 "offloadcc_" + Directive.Name,
                 Instance.Options,
                 Directive.Device ? &*Directive.Device : nullptr,
                 Out};
      Out.Changes = Changes.within(L.range());
      if (isInOneFile(L))
        (D.isLEO() ? lowerLEO : lowerOpenACC)(L);
      Result.Globals.insert_range(Out.Globals);
      Results.add(D, std::move(Out));
    }
    return Results;
  }

  /// One text that serves every instantiation, if the candidates give one.
  std::optional<Output> chooseText(const DirectivePlan &Directive) {
    TokenRange Range = rangeOf(P, Directive.first());
    Variants Best = lowerAll(Directive, Directive.Candidates.front());
    std::optional<Output> Out = Best.common();
    // Source that a person may read has no `if constexpr`, if it can.
    if (!Out && !P.Opts.Readable)
      Out = Best.chosen(P, Tests, Range);
    for (const auto &General : llvm::drop_begin(Directive.Candidates))
      if (!Out)
        Out = lowerAll(Directive, General).common();
    if (!Out && !Directive.canBeMoreGeneral())
      Out = Best.chosen(P, Tests, Range);
    return Out;
  }

  void lower(const DirectivePlan &Directive) {
    const Construct &D = Directive.first();
    TokenRange Range = rangeOf(P, D);
    std::optional<Output> Out = chooseText(Directive);
    if (!Out && Directive.canBeMoreGeneral())
      return Result.TooSpecific.push_back(D.Token);
    if (!Out) {
      P.Diags.error(D.Location,
                    "this directive needs different code in different "
                    "instantiations of its template");
      P.Diags.note(D.Location, "list its data in clauses, or write a separate "
                               "function for each kind of type");
      return;
    }
    Changes.assign(Range, Out->Changes);
    Result.Declarations.insert(0, Out->Prototypes);
    if (!D.Function)
      return;
    const Stmt *Body = D.Function->getBody();
    if (!Out->Functions.empty())
      Functions[P.Tokens.indexOf(Body->getEndLoc())].push_back(Out->Functions);
    dropRegisterKeywords(D.Function);
    if (!D.isLEO())
      return;
    if (D.isCompute()) {
      Result.Interfaces[Directive.Name].Arguments = Out->Arguments;
      Result.Interfaces[Directive.Name].IsTiled = Out->IsTiled;
    }
    unsigned Brace = P.Tokens.indexOf(Body->getBeginLoc());
    while (P.Tokens[Brace].Token.isNot(tok::l_brace))
      ++Brace;
    Frames[Brace] |= Out->NeedsThis;
    shareFrame(D);
  }

  /// Generated code takes the addresses of variables.
  void dropRegisterKeywords(const FunctionDecl *Function) {
    if (!WithoutRegister.insert(Function).second)
      return;
    for (const Decl *Local : Function->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Local);
          Variable && Variable->getStorageClass() == SC_Register)
        for (unsigned Index = P.Tokens.indexOf(Variable->getBeginLoc());
             Index < P.Tokens.indexOf(Variable->getLocation()); ++Index)
          if (P.Tokens[Index].Token.is(tok::kw_register) && !Changes.at(Index))
            Changes.replace({Index, Index}, "");
  }

  /// Under `default(none)`, OpenMP needs to be told about the frame.
  void shareFrame(const Construct &D) {
    for (const Stmt *S = D.Marker; S; S = P.parent(S, D.Function)) {
      const auto *Pragma = dyn_cast<OMPExecutableDirective>(S);
      if (!Pragma || !Pragma->hasClausesOfKind<OMPDefaultClause>())
        continue;
      TokenRange Range =
          P.Tokens.pragma(P.Tokens.indexOf(Pragma->getBeginLoc()));
      Changes.replace({Range.Last, Range.Last},
                      P.Tokens.spelling(Range.Last) +
                          " shared(offloadcc_frame_)");
    }
  }

  void declareFrame(unsigned Brace, bool NeedsThis) {
    Code Top(P);
    Top.line("offloadcc_frame *offloadcc_frame_ "
             "__attribute__((cleanup(offloadcc_leo_end_frame))) = "
             "offloadcc_leo_begin_frame();");
    if (NeedsThis)
      Top.line("__typeof__(this) offloadcc_this = this;");
    // Such a pragma must come before every declaration.
    unsigned Last = Brace;
    while (P.Tokens.settingAt(Last + 1) == TokenLog::Setting::FloatingPoint)
      Last = P.Tokens.pragma(Last + 1).Last;
    Changes.surround({Last, Last}, "", Top.str());
  }

  const Program &P;
  const SourceManager &Sources;
  const ProgramPlan &Plan;
  InstantiationTests &Tests;
  Lowered Result;
  Edits &Changes;
  /// By the opening brace of a function: whether it needs `this` too.
  std::map<unsigned, bool> Frames;
  /// By the closing brace of a C function: its kernels, last first.
  std::map<unsigned, std::vector<std::string>> Functions;
  llvm::DenseSet<const FunctionDecl *> WithoutRegister;
};

} // namespace

Lowered lowerProgram(const Program &P, const ProgramPlan &Plan, Edits Given) {
  lowerBoundCalls(P, Plan, Given);
  InstantiationTests Tests(P);
  // A type that needs a mark may be defined in text that has been moved.
  for (Edits Marked = Given;; Tests.addMarks(Marked = Given)) {
    size_t Marks = Tests.markCount();
    Lowered Result = Rewriter(P, Plan, Marked, Tests).run();
    if (Tests.markCount() == Marks || P.Diags.failed())
      return Result;
  }
}

} // namespace offloadcc

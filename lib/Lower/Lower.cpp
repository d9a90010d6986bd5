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

std::string Lowering::site(Code &Host) const {
  PresumedLoc Place =
      P.Context.getSourceManager().getPresumedLoc(P.Tokens.location(D.Token));
  std::string Site = Host.fresh("site");
  Host.line(
      "static const offloadcc_site {} = {{OFFLOADCC_ABI_VERSION, {}, {}, {}}};",
      Site, Place.getLine(), stringLiteral(Place.getFilename()),
      D.Function ? "__func__" : "\"\"");
  return "&" + Site;
}

namespace {

/// Whether \p D is lowered with a construct around it.
bool isPartOfAnother(const Construct &D) {
  if (D.Kind != DirectiveKind::Loop && D.Kind != DirectiveKind::Atomic)
    return false;
  for (const Construct *Outer = D.Parent; Outer; Outer = Outer->Parent)
    if (Outer->isCompute() ||
        (Outer->Kind == DirectiveKind::Loop && Outer->Function == D.Function))
      return true;
  return false;
}

class Rewriter {
public:
  Rewriter(const Program &P, const KernelInterfaces &Device, Edits &Changes,
           InstantiationTests &Tests)
      : P(P), Sources(P.Context.getSourceManager()), Device(Device),
        Changes(Changes), Tests(Tests) {}

  Lowered run() {
    std::map<unsigned, Unit> Units;
    for (const Construct &D : P.Constructs)
      if (!isPartOfAnother(D))
        Units[D.Token].Instances.push_back(&D);
    for (auto &[Token, Found] : Units)
      Found.Name = nameOf(*Found.Instances.front());
    for (const auto &[Token, Found] : llvm::reverse(Units))
      lower(Found);
    for (const auto &[Brace, NeedsThis] : Frames)
      declareFrame(Brace, NeedsThis);
    for (const auto &[Brace, Kernels] : Functions)
      for (const std::string &Text : llvm::reverse(Kernels))
        Changes.surround({Brace, Brace}, "", Text);
    if (Tests.markCount())
      Result.Prelude += "#include <offloadcc/variants.h>\n";
    if (P.Opts.Managed)
      Result.Prelude +=
          "__attribute__((constructor)) static void offloadcc_manage(void) {\n"
          "  static const offloadcc_site site = {OFFLOADCC_ABI_VERSION, 0, "
          "\"\", \"\"};\n"
          "  const offloadcc_acc_directive none = {&site, OFFLOADCC_MANAGED, "
          "0, 0, "
          "OFFLOADCC_NO_QUEUE, 0, 0, -1};\n"
          "  offloadcc_acc_declare(&none);\n}\n";
    return std::move(Result);
  }

private:
  /// One directive, in each instantiation of its function.
  struct Unit {
    std::vector<const Construct *> Instances;
    std::string Name;
  };

  std::string nameOf(const Construct &D) {
    std::string Name = "offloadcc_";
    if (D.Function && D.Function->getIdentifier())
      Name += D.Function->getName().str() + '_';
    Name += std::to_string(Sources.getPresumedLineNumber(D.Location));
    unsigned Earlier = TimesNamed[Name]++;
    return Earlier ? fmt::format("{}v{}", Name, Earlier + 1) : Name;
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

  Variants lowerAll(const Unit &Found, PlanOptions Allowed) {
    Variants Results;
    auto Interface = Device.find(Found.Name);
    bool NeedsKernels = !P.Opts.LintOnly || P.Opts.Info || HasBind ||
                        Found.Instances.size() > 1 || !Device.empty();
    for (const Construct *D : Found.Instances) {
      Output Out;
      Lowering L{P,
                 *D,
                 Found.Name,
                 Allowed,
                 Interface == Device.end() ? nullptr : &Interface->second,
                 Out,
                 NeedsKernels};
      Out.Changes = Changes.within(L.range());
      if (isInOneFile(L))
        (D->isLEO() ? lowerLEO : lowerOpenACC)(L);
      Result.Globals.insert_range(Out.Globals);
      Results.add(*D, std::move(Out));
    }
    return Results;
  }

  void lower(const Unit &Found) {
    const Construct &D = *Found.Instances.front();
    Variants Best = lowerAll(Found, {});
    std::optional<Output> Out = Best.common();
    TokenRange Range = rangeOf(P, D);
    // Source that a person may read has one text, if it can.
    if (!Out && !P.Opts.Readable)
      Out = Best.chosen(P, Tests, Range);
    for (PlanOptions Allowed :
         {PlanOptions{.UseTypes = false}, PlanOptions{false, false}})
      if (!Out)
        Out = lowerAll(Found, Allowed).common();
    if (!Out)
      Out = Best.chosen(P, Tests, Range);
    if (!Out) {
      P.Diags.error(D.Location,
                    "this directive needs different code in different "
                    "instantiations of its template");
      P.Diags.note(D.Location, "list its data in clauses, or write a separate "
                               "function for each kind of type");
      return;
    }
    Changes.assign(Range, Out->Changes);
    Result.Prelude += Out->Prototypes;
    if (!D.Function)
      return;
    const Stmt *Body = D.Function->getBody();
    if (!Out->Functions.empty())
      Functions[P.Tokens.indexOf(Body->getEndLoc())].push_back(Out->Functions);
    dropRegisterKeywords(D.Function);
    if (!D.isLEO())
      return;
    Result.Interfaces[Found.Name] = Out->Interface;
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
    Changes.surround({Brace, Brace}, "", Top.str());
  }

  const Program &P;
  const SourceManager &Sources;
  const KernelInterfaces &Device;
  Edits &Changes;
  InstantiationTests &Tests;
  Lowered Result;
  bool HasBind = llvm::any_of(P.Routines, [](const auto &Routine) {
    return Routine.second->has(ClauseKind::Bind);
  });
  std::map<std::string, unsigned> TimesNamed;
  /// By the opening brace of a function: whether it needs `this` too.
  std::map<unsigned, bool> Frames;
  /// By the closing brace of a C function: its kernels, last first.
  std::map<unsigned, std::vector<std::string>> Functions;
  llvm::DenseSet<const FunctionDecl *> WithoutRegister;
};

} // namespace

Lowered lowerDirectives(const Program &P, const KernelInterfaces &Device,
                        Edits &Changes) {
  InstantiationTests Tests(P);
  const Edits Given = Changes;
  // A type that needs a mark may be defined in text that has been moved.
  for (;;) {
    size_t Marks = Tests.markCount();
    Lowered Result = Rewriter(P, Device, Changes, Tests).run();
    if (Tests.markCount() == Marks || P.Opts.LintOnly || P.Diags.failed())
      return Result;
    Changes = Given;
    Tests.addMarks(Changes);
  }
}

} // namespace offloadcc

// OpenMP has no macro that tells the device's build from the host's. A test of
// `__MIC__` around statements becomes one of `omp_is_initial_device()`, which
// is a variant that compilers fold, and one around functions becomes
// `begin declare variant`.
#include "Dialect.h"
#include "Rewrite.h"
#include "offloadcc/Icc/DeviceMacros.h"
#include "offloadcc/Migrate/Migrate.h"
#include "clang/AST/StmtOpenMP.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace migrate {
namespace {

/// Programs also test for a card that was never made.
bool isDeviceMacro(const RawToken &Word) {
  return llvm::is_contained(DeviceMacros, Word.Text) || Word.Text == "__MIC2__";
}

bool testsDevice(const Conditional &Group) {
  return llvm::any_of(Group.Lines, [](const RawDirective *Line) {
    return llvm::any_of(Line->Tokens, [](const RawToken &Word) {
      return llvm::is_contained(DeviceMacros, Word.Text);
    });
  });
}

/// Whether the first branch is the device's. Nothing if more is tested.
std::optional<bool> startsWithDevice(const Conditional &Group) {
  const RawDirective &Test = *Group.Lines.front();
  if (Group.Lines.size() > 3 || Group.Lines.back()->word(0) != "endif" ||
      (Group.Lines.size() == 3 && Group.Lines[1]->word(0) != "else"))
    return std::nullopt;
  // What follows the name in an `#ifdef` is ignored.
  if (Test.word(0) != "if")
    return Test.Tokens.size() > 2 && isDeviceMacro(Test.Tokens[2])
               ? std::optional(Test.word(0) == "ifdef")
               : std::nullopt;
  size_t Names = 0, Negations = 0;
  for (const RawToken &Word : Test.Tokens.drop_front(2)) {
    Names += isDeviceMacro(Word);
    Negations += Word.Text == "!";
    if (!isDeviceMacro(Word) &&
        !llvm::is_contained({"defined", "(", ")", "||", "&&", "!"}, Word.Text))
      return std::nullopt;
  }
  return !Negations || Negations == Names ? std::optional(!Negations)
                                          : std::nullopt;
}

std::string beginVariant(bool IsDevice) {
  return fmt::format(
      "#pragma omp begin declare variant match(device = {{kind({})}})",
      IsDevice ? "nohost" : "host");
}

constexpr const char *EndVariant = "#pragma omp end declare variant";

struct Verdict {
  std::string Reason = {}, Advice = {};
  std::vector<TextEdit> Edits = {};
};

bool isAround(const Unit &U, const Stmt *Code, const RawFile &File,
              const Conditional &Group) {
  Span Text = Code ? U.Files.expanded(Code->getSourceRange()) : Span();
  return Text.File == &File && Text.Begin < Group.Lines.back()->begin() &&
         Group.Lines.front()->begin() < Text.End;
}

/// With each instantiation of a template.
std::vector<const FunctionDecl *>
functionsAround(const Unit &U, const RawFile &File, const Conditional &Group) {
  std::vector<const FunctionDecl *> Found;
  for (const FunctionDecl *Function : U.Functions)
    if (Function->doesThisDeclarationHaveABody() &&
        isAround(U, Function->getBody(), File, Group) &&
        U.Files.expanded(Function->getBody()->getSourceRange()).Begin <
            Group.Lines.front()->begin())
      Found.push_back(Function);
  return Found;
}

/// Whether only the host runs the code of \p Group, and no macro outlasts it.
bool isHostCode(const Unit &U, const RawFile &File, const Conditional &Group) {
  std::vector<const FunctionDecl *> Around = functionsAround(U, File, Group);
  return !Around.empty() &&
         llvm::none_of(Around,
                       [&](const FunctionDecl *Function) {
                         // The device may call these with no call in its text.
                         return isa<CXXMethodDecl>(Function) ||
                                U.knows(Fact::RunsOnDevice, Function);
                       }) &&
         llvm::none_of(U.P.Constructs,
                       [&](const Construct &D) {
                         return D.isCompute() &&
                                llvm::is_contained(Around, D.Function);
                       }) &&
         llvm::none_of(U.OpenMPDirectives,
                       [](const OMPExecutableDirective *D) {
                         return isOpenMPTargetExecutionDirective(
                             D->getDirectiveKind());
                       }) &&
         std::none_of(Group.Lines.front(), Group.Lines.back(),
                      [](const RawDirective &Line) {
                        return llvm::is_contained(
                            {"define", "undef", "include"}, Line.word(0));
                      });
}

class Judge {
public:
  Judge(const Unit &U, const RawFile &File, const Conditional &Group)
      : U(U), File(File), Group(Group),
        First(File.tokenAt(Group.Lines.front()->begin())),
        End(File.tokenAt(Group.Lines.back()->end())) {}

  Verdict run() {
    std::optional<bool> IsDeviceFirst = startsWithDevice(Group);
    if (!IsDeviceFirst)
      return {"this tests '__MIC__' together with something else",
              "test '__MIC__' by itself, in a conditional of its own"};
    bool HasCode = false;
    for (const RawToken &Word :
         ArrayRef(File.Tokens).slice(First, End - First)) {
      HasCode |= !Word.InDirective;
      if (Word.Text.starts_with("_mm512") || Word.Text.starts_with("__m512") ||
          Word.Text.starts_with("__mmask") ||
          Word.Text.starts_with("_mm_clevict") ||
          Word.Text.ends_with("vec16") || Word.Text == "F64vec8" ||
          Word.Text == "__asm__" || Word.Text == "asm")
        return {
            "the card's branch uses its own instructions",
            "give -U__MIC__ to keep only the host's branches, or write a plain "
            "loop under 'omp simd'"};
    }
    for (const RawDirective *Line = Group.Lines.front();
         Line != Group.Lines.back(); ++Line)
      if (Line->word(0) == "define" || Line->word(0) == "undef" ||
          (Line->word(0) == "include" && HasCode))
        return {"a macro cannot differ between OpenMP's host and device",
                "choose the value with 'omp_is_initial_device()', or give "
                "-U__MIC__ "
                "to keep only the host's branches"};
    if (!HasCode)
      return asNothing();
    return !functionsAround(U, File, Group).empty()
               ? asStatement(*IsDeviceFirst)
               : asVariants(*IsDeviceFirst);
  }

private:
  std::vector<size_t> codeIn(size_t From, size_t To) const {
    std::vector<size_t> Found;
    for (size_t At = From; At < To; ++At)
      if (!File.Tokens[At].InDirective)
        Found.push_back(At);
    return Found;
  }

  std::vector<size_t> branch(size_t Index) const {
    return codeIn(File.tokenAt(Group.Lines[Index]->end()),
                  File.tokenAt(Group.Lines[Index + 1]->begin()));
  }

  TextEdit replace(size_t Line, const std::string &New) const {
    return File.replace(File.lineStart(Group.Lines[Line]->begin()),
                        Group.Lines[Line]->end(), New);
  }

  /// Includes are harmless on both sides. A hint for the card's compiler goes.
  Verdict asNothing() const {
    Verdict Result;
    for (const RawDirective *Line = Group.Lines.front();
         Line <= Group.Lines.back(); ++Line)
      if (Line->word(0) == "pragma" &&
          (Line->word(1) == "omp" || Line->word(1) == "offload"))
        return {"a directive cannot differ between OpenMP's host and device",
                "write the statement in both branches"};
    for (const RawDirective *Line : Group.Lines)
      Result.Edits.push_back(File.remove(Line->begin(), Line->end()));
    return Result;
  }

  /// The names that the statements of \p Code may declare for what follows.
  std::vector<StringRef> declaredIn(ArrayRef<size_t> Code) const {
    std::vector<StringRef> Names;
    bool IsStart = true, Declares = false;
    for (size_t At = 0; At < Code.size(); ++At) {
      StringRef Word = File.word(Code[At]), Next = File.word(Code[At] + 1);
      if (std::exchange(IsStart, false))
        Declares =
            File.Tokens[Code[At]].isWord() &&
            !llvm::is_contained(
                {"return", "else", "do", "goto", "delete", "throw"}, Word) &&
            (File.Tokens[Code[At] + 1].isWord() ||
             llvm::is_contained({"*", "&", "::", "<"}, Next));
      else if (Declares && File.Tokens[Code[At]].isWord() &&
               llvm::is_contained({"=", ";", ",", "[", "(", "{"}, Next) &&
               (File.Tokens[Code[At - 1]].isWord() ||
                llvm::is_contained({"*", "&", ",", ">"},
                                   File.word(Code[At - 1]))))
        Names.push_back(Word);
      size_t Last = File.closing(Code[At]);
      while (At + 1 < Code.size() && Code[At] < Last)
        ++At;
      IsStart = File.word(Code[At]) == ";" ||
                (File.word(Code[At]) == "}" && !Declares);
    }
    return Names;
  }

  bool isWhole(ArrayRef<size_t> Code) const {
    int Depth = 0;
    for (size_t At : Code)
      if ((Depth += (File.word(At) == "{") - (File.word(At) == "}")) < 0 ||
          (!Depth && llvm::is_contained({"case", "default"}, File.word(At))))
        return false;
    return Code.empty() ||
           (!Depth && File.word(Code.front()) != "else" &&
            llvm::is_contained({";", "}"}, File.word(Code.back())));
  }

  Verdict asStatement(bool IsDeviceFirst) const {
    std::vector<size_t> Before = codeIn(0, First),
                        After = codeIn(End, File.Tokens.size());
    const RawDirective *Above = Group.Lines.front() == File.Directives.data()
                                    ? nullptr
                                    : Group.Lines.front() - 1;
    bool IsWhole =
        llvm::is_contained({";", "{", "}", ":"}, File.word(Before.back())) &&
        File.word(After.front()) != "else" &&
        !(Above && Above->Tokens.end() == &File.Tokens[First] &&
          Above->word(0) == "pragma");
    for (size_t Index = 0; Index + 1 < Group.Lines.size(); ++Index) {
      IsWhole &= isWhole(branch(Index));
      for (StringRef Name : declaredIn(branch(Index))) {
        int Depth = 0;
        for (size_t At : After) {
          if ((Depth += (File.word(At) == "{") - (File.word(At) == "}")) < 0)
            break;
          if (File.word(At) == Name)
            return {"a branch for '__MIC__' declares '" + Name.str() +
                        "' for later code",
                    "declare it before the conditional, and assign it in each "
                    "branch"};
        }
      }
    }
    if (!IsWhole)
      return {"the branches for '__MIC__' are not whole statements",
              "make each branch a block of statements"};
    std::string Indent =
        File.indentAt(File.Tokens[codeIn(First, End).front()].Offset).str();
    Verdict Result;
    Result.Edits = {
        replace(0, Indent + (IsDeviceFirst ? "if (!omp_is_initial_device()) {"
                                           : "if (omp_is_initial_device()) {")),
        replace(Group.Lines.size() - 1, Indent + "}")};
    if (Group.Lines.size() == 3)
      Result.Edits.push_back(replace(1, Indent + "} else {"));
    return Result;
  }

  /// Whether \p Code is nothing but definitions of functions.
  bool holdsOnlyFunctions(ArrayRef<size_t> Code) const {
    for (size_t At = 0; At < Code.size(); ++At) {
      StringRef Word = File.word(Code[At]);
      if (Word == ";" || Word == "=" ||
          (Word == "{" && (!At || File.word(Code[At - 1]) != ")")))
        return false;
      for (size_t Last = File.closing(Code[At]);
           At + 1 < Code.size() && Code[At] < Last;)
        ++At;
    }
    return Code.empty() || File.word(Code.back()) == "}";
  }

  /// What precedes the `=` of each definition in \p Code. Empty unless each is
  /// of one variable that `extern` can declare, and that no compiler may fold.
  std::vector<std::string> declaratorsIn(ArrayRef<size_t> Code) const {
    std::vector<std::string> Found;
    if (Code.empty() || Code.back() - Code.front() + 1 != Code.size())
      return Found;
    for (size_t Start = Code.front(), At = Start; At <= Code.back();
         Start = ++At) {
      for (; At < Code.back() && File.word(At) != "="; ++At)
        if (llvm::is_contained({"static", "extern", "inline", "const",
                                "constexpr", "auto", "template", "using", ";",
                                ",", "{", "::"},
                               File.word(At)) ||
            (File.word(At) == "[" && File.word(At + 1) == "]"))
          return {};
      if (File.word(At) != "=")
        return {};
      Found.push_back(File.joined(Start, At - 1));
      while (At < Code.back() && File.word(At) != ";" && File.word(At) != ",")
        At = File.closing(At) + 1;
      if (File.word(At) != ";")
        return {};
    }
    return Found;
  }

  /// A variable has no base that a variant replaces, so each side defines it.
  Verdict asVariables(bool IsDeviceFirst) const {
    std::vector<std::string> Declarators = declaratorsIn(branch(0));
    if (Group.Lines.size() != 3 || Declarators.empty() ||
        Declarators != declaratorsIn(branch(1)))
      return {"only functions, and the initialisers of plain globals, can "
              "differ between OpenMP's host and device",
              "declare the rest outside the conditional"};
    std::string Newline = File.newline(File.Tokens[First].Offset).str(),
                Declarations;
    for (const std::string &Each : Declarators)
      Declarations += fmt::format("extern {};{}", Each, Newline);
    Verdict Result;
    Result.Edits = {
        replace(0, Declarations + beginVariant(IsDeviceFirst)),
        replace(1, EndVariant + Newline + beginVariant(!IsDeviceFirst)),
        replace(2, EndVariant)};
    return Result;
  }

  Verdict asVariants(bool IsDeviceFirst) const {
    for (size_t Index = 0; Index + 1 < Group.Lines.size(); ++Index)
      if (!holdsOnlyFunctions(branch(Index)))
        return asVariables(IsDeviceFirst);
    Verdict Result;
    // With one branch, there is nothing to choose between.
    if (Group.Lines.size() == 2)
      return asNothing();
    Result.Edits = {replace(IsDeviceFirst ? 0 : 1, beginVariant(true)),
                    replace(IsDeviceFirst ? 1 : 2, EndVariant)};
    const RawDirective &Spare = *Group.Lines[IsDeviceFirst ? 2 : 0];
    Result.Edits.push_back(File.remove(Spare.begin(), Spare.end()));
    return Result;
  }

  const Unit &U;
  const RawFile &File;
  const Conditional &Group;
  /// The tokens of the whole conditional.
  size_t First, End;
};

void forEachDeviceTest(
    const Unit &U,
    llvm::function_ref<void(const RawFile &, const Conditional &)> Visit) {
  for (const RawFile *File : U.Files.all())
    for (const Conditional &Group : File->Conditionals)
      if (unsigned Start = Group.Lines.front()->begin();
          Group.Lines.size() > 1 && testsDevice(Group) &&
          !File->isDisabled(Start) &&
          (!Start || !U.Files.isSkipped(*File, Start - 1)))
        Visit(*File, Group);
}

} // namespace

void declineDeviceTests(Unit &U) {
  forEachDeviceTest(U, [&](const RawFile &File, const Conditional &Group) {
    if (isHostCode(U, File, Group))
      return U.note({File.Path, Group.Lines.front()->begin()},
                    "no region reaches this function, so its branch for "
                    "'__MIC__' stays, and is never compiled");
    Verdict Found = Judge(U, File, Group).run();
    if (Found.Reason.empty())
      Found = {
          "the branches for '__MIC__' do not compile for both host and device",
          "make each valid on both, or give -U__MIC__ to keep only the host's"};
    U.decline({File.Path, Group.Lines.front()->begin()}, Found.Reason,
              Found.Advice);
  });
}

} // namespace migrate

bool prepareVariants(const Program &P, const Reading &Read,
                     const MigrationInput &Input, Migration &Result) {
  using namespace migrate;
  if (Input.DeclinesVariants || !sawDeviceMacro(P.Tokens.PP))
    return false;
  Unit U(P, Read, Input, Result);
  forEachDeviceTest(U, [&](const RawFile &File, const Conditional &Group) {
    Verdict Found = Judge(U, File, Group).run();
    Change Needs;
    if (llvm::any_of(Found.Edits, [](const TextEdit &Edit) {
          return StringRef(Edit.Text).contains("omp_is_initial_device");
        }))
      requireHeader(U, File, Group.Lines.front()->begin(), "<omp.h>", Needs);
    if (unsigned Top = File.preambleEnd(); !Needs.Preambles.empty())
      Found.Edits.push_back(
          File.replace(Top, Top, "#include <omp.h>" + File.newline(Top).str()));
    llvm::append_range(Result.Preparations, Found.Edits);
  });
  return Result.PreparesVariants = !Result.Preparations.empty();
}

} // namespace offloadcc

// Mutates valid directives token by token. Whatever results, the translation
// must end, and give an error or code that compiles.
//
// FUZZ_SEED and FUZZ_COUNT ask for a longer run than the usual one.
#include "offloadcc/Translate/Translate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Signals.h"
#include <gtest/gtest.h>
#include <random>

using namespace clang;

namespace offloadcc {
namespace {

constexpr const char *Valid[] = {
    "acc parallel loop gang vector ( 32 ) copy ( a [ 0 : n ] ) reduction ( + : "
    "x )",
    "acc kernels loop independent collapse ( 2 ) pcopyin ( m [ : 4 ] [ 0 : 4 ] "
    ")",
    "acc parallel num_gangs ( 2 , n ) firstprivate ( x ) async ( 1 ) wait ( 1 "
    ", 2 )",
    "acc parallel loop tile ( 2 , * ) private ( m ) default ( present ) if ( n "
    ")",
    "acc serial loop seq copyout ( zero : a [ 1 : n - 1 ] ) self ( n > 1 )",
    "acc kernels loop gang ( static : * ) device_type ( nvidia ) worker ( num "
    ": 4 )",
    "acc data copyin ( readonly : s , s . p [ 0 : s . n ] ) create ( r [ 0 : n "
    "] [ 0 : n ] )",
    "acc enter data copyin ( q [ 0 : 1 ] , q -> p [ : n ] ) attach ( s . p ) "
    "async",
    "acc exit data delete ( a ) copyout ( m ) detach ( s . p ) finalize",
    "acc update self ( a [ 0 : n ] ) device ( g ) if_present wait ( devnum : 0 "
    ": queues : 1 )",
    "acc host_data use_device ( a , q -> p ) if ( n )",
    "acc loop worker reduction ( max : x ) collapse ( force : 2 )",
    "acc declare create ( g ) copyin ( m )",
    "acc routine ( f ) seq bind ( \"h\" ) nohost",
    "acc atomic capture",
    "acc cache ( a [ 0 : 2 ] )",
    "acc wait ( 1 ) async ( 2 )",
    "acc set device_type ( host ) device_num ( 0 ) default_async ( n )",
    "offload target ( mic : 0 ) inout ( a : length ( n ) alloc_if ( 1 ) "
    "free_if ( 0 ) ) signal ( & x )",
    "offload target ( mic ) if ( n ) in ( a [ 0 : n : 2 ] : into ( m [ 0 ] [ 0 "
    ": 4 ] ) ) optional",
    "offload target ( mic : n ) out ( a [ 1 : 2 ] : alloc ( a [ 0 : n ] ) , "
    "align ( 64 ) ) nocopy ( g )",
    "offload_transfer target ( mic : 0 ) in ( r [ 0 : 2 ] : extent ( 0 : n ) ) "
    "wait ( a , & x )",
    "offload_transfer target ( mic : 0 ) nocopy ( a : length ( n ) targetptr "
    "preallocated ) stream ( n )",
    "offload_wait target ( mic : 0 ) wait ( & x )",
    "offload_attribute ( push , target ( mic ) )",
    "offload_attribute ( pop )",
};

constexpr const char *Strays[] = {"(",
                                  ")",
                                  "[",
                                  "]",
                                  "{",
                                  "}",
                                  ":",
                                  "::",
                                  ",",
                                  ";",
                                  "?",
                                  "<",
                                  ">",
                                  "#",
                                  "\\",
                                  "\"",
                                  "'",
                                  "/*",
                                  "...",
                                  "=",
                                  "@",
                                  "\xff",
                                  "é",
                                  "int",
                                  "struct",
                                  "sizeof",
                                  "this",
                                  "EMPTY",
                                  "OPEN",
                                  "CALL",
                                  "_Pragma(\"acc wait\")",
                                  "-1",
                                  "1.5",
                                  "({",
                                  "})",
                                  "[&]{",
                                  "99999999999999999999",
                                  "undeclared",
                                  "f",
                                  "return",
                                  "(void)0",
                                  "nullptr"};

constexpr const char *Prelude = R"(#define EMPTY
#define OPEN (
#define CALL(x) x
struct S { int n; double *p; };
double g[8];
int f(int);
)";

class Mutator {
public:
  explicit Mutator(unsigned Seed) : Random(Seed) {}

  std::string program();

private:
  size_t below(size_t Limit) { return Random() % Limit; }
  std::vector<std::string> validWords() {
    auto Words = llvm::split(Valid[below(std::size(Valid))], ' ');
    std::vector<std::string> Copied;
    for (StringRef Word : Words)
      Copied.push_back(Word.str());
    return Copied;
  }
  std::string directive();

  std::mt19937 Random;
};

std::string Mutator::directive() {
  std::vector<std::string> Words = validWords();
  for (size_t Changes = 1 + below(2) * below(4); Changes > 0; --Changes) {
    std::vector<std::string> Other = validWords();
    auto Donor = Other.begin() + below(Other.size());
    auto At = Words.begin() + 1 + below(Words.size());
    size_t Kind = below(At == Words.end() ? 3 : 8);
    if (Kind == 0)
      Words.insert(At, Strays[below(std::size(Strays))]);
    else if (Kind == 1)
      Words.insert(At, *Donor);
    else if (Kind == 2)
      Words.insert(Words.end(), Donor, Other.end());
    else if (Kind == 3)
      Words.erase(At);
    else if (Kind == 4)
      Words.erase(At, Words.end());
    else if (Kind == 5)
      *At = Strays[below(std::size(Strays))];
    else // Another variable in the same place often parses, and reaches further.
      for (; At != Words.end(); ++At)
        if (At->size() == 1 && llvm::isAlnum(At->front())) {
          *At = std::string(1, "anmxsqrgif0"[below(11)]);
          break;
        }
  }
  return "\n#pragma " + llvm::join(Words, " ") + "\n";
}

std::string Mutator::program() {
  std::string Parts[] = {
      Prelude,
      ("void test(double *a, double **r, struct S s, struct S *q, int n) {\n"
       "double m[4][4] = {{0}}, x = 0; int i = 0;"),
      "",
      "for (i = 0; i < n; i++)",
      "for (int j = 0; j < 4; j++) {",
      "x += m[j][j]; }",
      "}"};
  size_t Place = below(2) ? 2 : below(std::size(Parts));
  if (Place > 2 && below(2))
    Parts[2] = "\n#pragma acc parallel loop\n";
  Parts[Place] += directive();
  return llvm::join(std::begin(Parts), std::end(Parts), "\n");
}

std::shared_ptr<CompilerInvocation> invocationFor(llvm::MemoryBuffer &Source,
                                                  bool IsCxx) {
  auto Parse = std::make_shared<CompilerInvocation>();
  DiagnosticOptions Style;
  DiagnosticsEngine Diags(DiagnosticIDs::create(), Style,
                          new IgnoringDiagConsumer);
  const char *Name = IsCxx ? "fuzz.cpp" : "fuzz.c";
  CompilerInvocation::CreateFromArgs(*Parse,
                                     {"-w", "-fno-caret-diagnostics",
                                      "-fgnuc-version=4.2.1", "-isystem",
                                      RUNTIME_INCLUDE, Name},
                                     Diags);
  Parse->getPreprocessorOpts().addRemappedFile(Name, &Source);
  Parse->getPreprocessorOpts().RetainRemappedFileBuffers = true;
  return Parse;
}

/// The first error, or nothing.
std::string compile(StringRef Source, bool IsCxx) {
  auto Text = llvm::MemoryBuffer::getMemBuffer(Source);
  TextDiagnosticBuffer Messages;
  CompilerInstance Compiler(invocationFor(*Text, IsCxx));
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(&Messages, /*ShouldOwnClient=*/false);
  Compiler.setVerboseOutputStream(llvm::nulls());
  SyntaxOnlyAction Action;
  Compiler.ExecuteAction(Action);
  return Messages.err_begin() == Messages.err_end()
             ? ""
             : Messages.err_begin()->second;
}

unsigned setting(const char *Name, unsigned Usual) {
  const char *Given = std::getenv(Name);
  return Given ? std::stoul(Given) : Usual;
}

TEST(PragmaFuzz, GivesAnErrorOrCodeThatCompiles) {
  static std::string Source;
  llvm::sys::AddSignalHandler(
      [](void *) { llvm::errs() << "crashed on:\n"
                                << Source << "\n"; },
      nullptr);
  Mutator Inputs(setting("FUZZ_SEED", 1));
  unsigned Count = setting("FUZZ_COUNT", 2000), Accepted = 0;
  for (unsigned Run = 0; Run < Count; ++Run) {
    Source = Inputs.program();
    bool IsCxx = Run % 2;
    auto Text = llvm::MemoryBuffer::getMemBuffer(Source);
    TextDiagnosticBuffer Messages;
    Options Opts;
    Opts.LintOnly = Run % 3 == 0;
    std::optional<Translation> Result =
        translate(*invocationFor(*Text, IsCxx), Opts, Messages);
    EXPECT_EQ(Result.has_value(), Messages.err_begin() == Messages.err_end())
        << Source;
    if (!Result)
      continue;
    ++Accepted;
    EXPECT_EQ(compile(Result->HostSource, IsCxx), "") << Source;
  }
  // Otherwise the mutations test only one side of the parser.
  EXPECT_GT(Accepted, Count / 50);
  EXPECT_LT(Accepted, Count / 2);
}

} // namespace
} // namespace offloadcc

// Builds the Change for one directive.
#ifndef OFFLOADCC_MIGRATE_REWRITE_H
#define OFFLOADCC_MIGRATE_REWRITE_H

#include "PragmaSite.h"
#include "Unit.h"
#include "offloadcc/Analysis/Symbolic/FormulaText.h"

namespace offloadcc::migrate {

/// The uses of a macro or a template share one text. Where their best
/// translations differ, a General one relies less on each use, and a Sequential
/// one shares no loop. ByDefault also leaves to OpenMP's defaults the variables
/// that only some uses name.
enum class Style { Best, General, Sequential, ByDefault };

/// What takes a directive's place.
struct Replacement {
  /// Statements that run before the directive's own statement, and after it.
  Lines Before = {}, After = {};
  /// The directives that apply to the statement, outermost first.
  Lines Own = {};
};

/// A translation goes on after decline(), so one run reports all that is wrong.
class Rewrite {
public:
  Rewrite(Unit &U, const Directive &Subject);

  /// The obstacle is reported at the directive.
  void decline(std::string Reason, std::string Advice);
  void note(std::string Text);
  bool isDeclined() const { return !Made.Obstacles.empty(); }

  /// \p D is the subject, or a directive inside it. Adds the braces that it
  /// takes for the result to stay one statement.
  void replace(const Construct &D, Replacement New);
  void replace(const Directive &D, const Lines &New);
  void cover(const Directive &D);
  /// False if the start or the end of \p S is in the middle of a macro.
  bool canInsertAround(const clang::Stmt *S) const;
  /// Whether new lines go outside those that a directive on \p S gets.
  enum Nesting { Innermost, Outermost };
  void insertBefore(const clang::Stmt *S, const Lines &New,
                    Nesting At = Innermost);
  void insertAfter(const clang::Stmt *S, const Lines &New,
                   Nesting At = Innermost);
  void declareAtStart(const clang::FunctionDecl &Function,
                      const std::string &Declaration);
  /// Whether the same conditionals hold the subject and \p D.
  bool isUnderSameConditions(const Directive &D) const;
  /// Has the subject's file include \p Header, such as `<omp.h>`.
  void include(llvm::StringRef Header);

  /// Declines if \p E, which may be null, cannot be evaluated again, after
  /// \p During has run if that is not null. If evaluateOnce() would mend that,
  /// adds \p E to Unstable too.
  void requireStable(const clang::Expr *E, const clang::Stmt *During);
  /// Keeps the value of \p Operand, a number, a condition or a pointer in a
  /// clause of the subject, in a new variable. From then on text() gives its
  /// name.
  void evaluateOnce(const clang::Expr *Operand);
  bool isEvaluatedOnce(const clang::Expr *E) const {
    return Values.contains(E);
  }
  /// Evaluates \p Operand, which may be null, only for its side effects.
  void keepEffects(const clang::Expr *Operand);
  /// The name of a new variable of type \p Type that holds \p Value.
  std::string hold(llvm::StringRef Type, const std::string &Value);
  /// Adds a line to the start of a block around the subject.
  void declare(const std::string &Declaration);
  /// Adds lines to the end of that block.
  void finishWith(const Lines &Last) { llvm::append_range(Closing, Last); }
  /// \p Wanted, or a name like it that the file does not use.
  std::string unusedName(std::string Wanted) const;
  /// Adds a function to the top of the subject's file; see requireHelper().
  void addHelper(llvm::StringRef Name, llvm::StringRef Definition);

  /// How the subject's function can name \p Type, which \p Sample has.
  std::string typeName(clang::QualType Type, const std::string &Sample) const;
  /// \p E as the user wrote it.
  std::string text(const clang::Expr *E) const;
  /// The same, in parentheses unless it binds as tightly as a name.
  std::string operand(const clang::Expr *E) const;
  /// A condition that holds when \p First and \p Second do. Either may be
  /// empty.
  static std::string both(const std::string &First, const std::string &Second);

  Unit &U;
  const Program &P;
  const PragmaSite Site;
  Change Made;
  /// A second translation that evaluates these once may succeed.
  llvm::SetVector<const clang::Expr *> Unstable;

private:
  Span codeAt(unsigned Index, bool IsEnd) const;
  Lines underOwnConditions(const Span &Where, Lines New) const;
  void close(const clang::Stmt *S, const Lines &New, unsigned Opening);

  std::string nameFor(const std::string &Value, llvm::StringRef Suffix) const;

  const Directive &Subject;
  /// The lines that declare() has been given.
  std::vector<std::string> Declarations;
  Lines Closing;
  /// The variables that hold() and evaluateOnce() have made.
  std::map<std::string, std::string> Held;
  llvm::DenseMap<const clang::Expr *, std::string> Values;
  llvm::DenseSet<const clang::Expr *> KeptForEffects;
};

/// Where the user's own OpenMP directive \p D is written.
PragmaSite siteOf(const Unit &U, const clang::OMPExecutableDirective &D);

/// Each inserts the whole lines of \p Text beside \p Code. Insertions at one
/// place nest as the offsets of what they open or close, \p Opening, do.
TextEdit linesBefore(const Span &Code, std::string Text, unsigned Opening);
TextEdit linesAfter(const Span &Code, std::string Text, unsigned Opening);

/// Adds an `#include` of \p Header to \p Made, unless \p File has one before
/// \p Offset.
void requireHeader(const Unit &U, const RawFile &File, unsigned Offset,
                   llvm::StringRef Header, Change &Made);

/// Adds \p Definition, a function that needs `<omp.h>`, to the top of \p File.
void requireHelper(const Unit &U, const RawFile &File, llvm::StringRef Name,
                   llvm::StringRef Definition, Change &Made);

} // namespace offloadcc::migrate

#endif

// Runs statements on symbols, to fill an AccessList.
//
// Arithmetic is C's. The polynomial for an integer whose type wraps around is
// only congruent to its value, so `u - 1` may stand for UINT_MAX. It is made
// exact where that matters: in a subscript, a comparison, a division and a
// conversion to a wider type. That takes a proof, or a test at run time.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_INTERPRETER_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_INTERPRETER_H

#include "offloadcc/Analysis/Symbolic/Accesses.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

namespace offloadcc {

class Interpreter {
public:
  Interpreter(const Program &P, const clang::Stmt *Whole, AccessList &Found,
              Symbols &Table, Goal Purpose);

  void run(const clang::Stmt *S);
  /// Gives the index's symbol, if the loop keeps to its header.
  std::optional<SymbolId> runCounted(const CountedLoop &Loop);
  Polynomial valueOf(const clang::Expr *E);
  void privatise(const Directive &Clauses);
  /// Comes after the whole code has been run.
  void finish();

  /// Lvalues whose value is not to be relied on.
  llvm::DenseSet<const clang::Expr *> Unstable;

private:
  /// A number, or for a pointer and for an lvalue the place that it stands for.
  struct Value {
    Polynomial Number = Polynomial::of(Polynomial::Anything);
    Place Target = {};
    /// A scalar variable or temporary, whose value is in Values.
    const void *Slot = nullptr;
    bool ByNameInCallee = false;
    /// Number and Target are right only if this holds.
    Test Assumed = true;
  };
  using Environment = llvm::MapVector<const void *, Value>;
  struct Outcome {
    Paths IfTrue, IfFalse;
  };
  struct Frame {
    const clang::FunctionDecl *Function;
    const clang::Expr *Call;
    Value This;
    std::vector<Value> Returned = {};
  };

  // Statements.
  void declare(const clang::VarDecl &Variable, const clang::Stmt *Site);
  void bind(const clang::VarDecl &Variable, const Value &Initial);
  void runIf(const clang::IfStmt &If);
  void runSwitch(const clang::SwitchStmt &Switch);
  void runConstruct(const Construct &C);
  void runOpenMP(const clang::OMPExecutableDirective &Directive);
  void runUnknown(const clang::Stmt *S);
  void branch(const Outcome &Test, llvm::function_ref<void()> Then,
              llvm::function_ref<void()> Else);
  void forgetChanged(const clang::Stmt *S);

  // Loops.
  void runLoop(const clang::Stmt *Loop, const clang::Expr *Condition,
               llvm::ArrayRef<const clang::Stmt *> Body,
               const clang::Stmt *Increment);
  std::optional<Symbol> describeIndex(const CountedLoop &Loop, Value First,
                                      Value Limit, Value Step);
  Test keepsToRange(const CountedLoop &Loop, const Symbol &Index);
  void leaveLoop(const clang::Stmt *Loop);

  // Expressions.
  Value evaluate(const clang::Expr *E);
  Value evaluateCast(const clang::CastExpr &Cast);
  Value evaluateUnary(const clang::UnaryOperator &Unary);
  Value evaluateBinary(const clang::BinaryOperator &Binary);
  Value evaluateChoice(const clang::ConditionalOperator &Choice);
  Value evaluateEither(const clang::ConditionalOperator &Choice);
  Value evaluateLambda(const clang::LambdaExpr &Lambda);
  Value evaluateThis(const clang::Expr *E);
  Value evaluateOperands(const clang::Stmt *S);
  void evaluateSizes(clang::QualType Type);
  Value temporary(const clang::Expr *E, const Value &Held);
  Outcome test(const clang::Expr *Condition);
  Value choose(const Outcome &Test, const Value &IfTrue, const Value &IfFalse);
  Value dependingOn(std::initializer_list<Polynomial> Operands);

  // Integers.
  Value operate(clang::BinaryOperatorKind Operator, Value Left, Value Right,
                clang::QualType Type);
  Polynomial calculate(clang::BinaryOperatorKind Operator, const Polynomial &A,
                       const Polynomial &B);
  Value divideUnsigned(clang::BinaryOperatorKind Operator, const Value &Left,
                       const Value &Right, clang::QualType Type);
  Value extreme(Symbols::End Which, Value Left, Value Right,
                clang::QualType Type);
  Outcome compare(clang::BinaryOperatorKind Operator, Value Left, Value Right,
                  clang::QualType Type);
  Value converted(const Value &Number, clang::QualType From,
                  clang::QualType To);
  /// \p Number, which has \p Type, as the value that C gives it.
  Value exact(const Value &Number, clang::QualType Type);
  /// The value of \p Type that is congruent to \p Number.
  Value wrapped(Value Number, clang::QualType Type);
  bool wrapsAround(clang::QualType Type) const;
  Interval rangeOf(clang::QualType Type) const;
  /// When \p Number is a value of \p Type, wherever control may be.
  Test fits(const Polynomial &Number, clang::QualType Type);
  Test atLeastZero(const Polynomial &Claim);
  /// Makes all the accesses depend on \p Premise, if it can be tested.
  bool assume(const Test &Premise);

  // Memory.
  Value variable(const clang::DeclRefExpr &Use);
  /// What is known to be in \p Slot, or null.
  const Value *held(const void *Slot) const;
  Value heldOrUnknown(const void *Slot) const;
  bool hasSlot(const clang::VarDecl *Variable) const;
  const clang::FieldDecl *closureField(const clang::DeclRefExpr &Use) const;
  Origin *originOf(const clang::DeclRefExpr &Use);
  Value member(Value Object, const clang::FieldDecl &Field,
               const clang::Expr *E);
  Value base(Value Object, const clang::CastExpr &Cast);
  Value advance(Value Pointer, const Value &Elements);
  Value load(const Value &From, const clang::Expr *E);
  Value loadUnknown(const Value &From, const clang::Expr *E);
  Value loadPointer(const Value &From, const clang::Expr *E,
                    const clang::ValueDecl *Holder, bool IsReference);
  void store(const Value &To, const Value &New, const clang::Expr *E);
  void record(const Value &At, const clang::Expr *E, bool Writes,
              clang::QualType Type = {});
  /// Notes that the analysis no longer knows where \p Pointer goes.
  void lose(const Value &Pointer);
  Origin *origin(const Origin &Described);
  std::optional<FixedPlace> fixedPlaceOf(const Place &Where) const;
  const clang::Expr *ifSpellable(const clang::Expr *E) const;

  // Calls.
  Value evaluateCall(const clang::CallExpr &Call);
  Value callLibrary(LibraryFunction Known, const clang::CallExpr &Call,
                    std::vector<Value> Arguments);
  Value evaluateConstruction(const clang::CXXConstructExpr &Construction);
  std::optional<Value> enter(const CallSite &Call, const Value &This,
                             llvm::ArrayRef<Value> Arguments);
  void giveUpOn(const clang::Stmt *S);

  const Program &P;
  const clang::Stmt *Whole;
  AccessList &Found;
  Symbols &Table;
  Goal Purpose;
  /// Of the whole code, and of the functions entered so far.
  VariableSet Locals, Changed, Escaped;
  VariableSet Private;
  /// Each branch copies Values, so what is set only once is kept apart.
  Environment Values;
  llvm::DenseMap<const void *, Value> Constants;
  /// By their addresses.
  std::map<Formula, Origin *> Origins;
  /// Each outer variable's origin and whether it has a spelling, and the values
  /// read from them. Looking up their leaves again would take most of the time.
  llvm::DenseMap<const clang::VarDecl *, std::pair<Origin *, bool>> Named;
  llvm::DenseMap<const void *, std::pair<Value, Formula>> Loaded;
  std::vector<Frame> Frames;
  /// What the code's lambdas capture by reference. It is lost if one of them
  /// may be called unseen.
  std::vector<Value> Captured;
  /// The paths to the current point. There are none after a jump.
  Paths When = always();
  const clang::Expr *AtomicTarget = nullptr;
  bool Conditional = false;
  /// False once some accesses may have been missed.
  bool IsComplete = true;
  unsigned CallsLeft = 2000, OpenLoops = 0;
};

} // namespace offloadcc

#endif

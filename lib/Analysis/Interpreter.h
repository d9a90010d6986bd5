// Runs statements on symbols, to fill an AccessList.
#ifndef OFFLOADCC_ANALYSIS_INTERPRETER_H
#define OFFLOADCC_ANALYSIS_INTERPRETER_H

#include "offloadcc/Analysis/Accesses.h"
#include "offloadcc/Analysis/Uses.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

namespace offloadcc {

class Interpreter {
public:
  Interpreter(const Program &P, const clang::Stmt *Whole, AccessList &Found,
              Symbols &Table);

  void run(const clang::Stmt *S);
  /// Gives the index's symbol, if the loop keeps to its header.
  std::optional<SymbolId> runCounted(const CountedLoop &Loop);
  Polynomial valueOf(const clang::Expr *E);
  void privatise(const Directive &Clauses);

private:
  /// A number, or for a pointer and for an lvalue the place that it stands for.
  struct Value {
    Polynomial Number = Polynomial::of(Polynomial::Anything);
    Place Target = {};
    /// A scalar variable or temporary, whose value is in Values.
    const void *Slot = nullptr;
    bool ByNameInCallee = false;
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
  void declare(const clang::VarDecl &Variable);
  void bind(const clang::VarDecl &Variable, const Value &Initial);
  void runBlock(const clang::CompoundStmt &Block);
  void runIf(const clang::IfStmt &If);
  void runLoop(const clang::Stmt *Whole, const clang::Expr *Condition,
               const clang::Stmt *Body, const clang::Stmt *Increment);
  void runConstruct(const Construct &C);
  void runOpenMP(const clang::OMPExecutableDirective &Directive);
  void branch(const Outcome &Test, llvm::function_ref<void()> Then,
              llvm::function_ref<void()> Else);
  void guarded(const Paths &Guard, llvm::function_ref<void()> Run);
  void forgetChanged(const clang::Stmt *S);

  // Expressions.
  Value evaluate(const clang::Expr *E);
  Value evaluateCast(const clang::CastExpr &Cast);
  Value evaluateUnary(const clang::UnaryOperator &Unary);
  Value evaluateBinary(const clang::BinaryOperator &Binary);
  Value evaluateChoice(const clang::ConditionalOperator &Choice);
  Value evaluateOperands(const clang::Stmt *S);
  Value operate(clang::BinaryOperatorKind Operator, const Value &Left,
                const Value &Right, clang::QualType Type);
  Outcome test(const clang::Expr *Condition);
  Value choose(const Outcome &Test, const Value &IfTrue, const Value &IfFalse);
  Value converted(const Value &Number, clang::QualType From,
                  clang::QualType To);
  Value dependingOn(std::initializer_list<Polynomial> Operands);

  // Memory.
  Value variable(const clang::DeclRefExpr &Use);
  Origin *originOf(const clang::DeclRefExpr &Use);
  Value member(Value Object, const clang::FieldDecl &Field,
               const clang::Expr *E);
  Value advance(Value Pointer, const Polynomial &Elements);
  Value load(const Value &From, const clang::Expr *E);
  Value loadUnknown(const Value &From, const clang::Expr *E);
  Value loadPointer(const Value &From, const clang::Expr *E,
                    const clang::ValueDecl *Holder, bool IsReference);
  void store(const Value &To, const Value &New, const clang::Expr *E);
  void record(const Value &At, const clang::Expr *E, bool Writes);
  void lose(const Value &Pointer);
  Origin *origin(const Origin &Described);
  std::optional<std::string> keyOf(const Place &Where) const;
  const clang::Expr *ifSpellable(const clang::Expr *E) const;

  // Calls.
  Value evaluateCall(const clang::CallExpr &Call);
  Value evaluateConstruction(const clang::CXXConstructExpr &Construction);
  std::optional<Value> enter(const clang::FunctionDecl *Callee,
                             const clang::Expr *Call, const Value &This,
                             llvm::ArrayRef<Value> Arguments);
  void giveUpOn(const clang::Stmt *S);

  const Program &P;
  AccessList &Found;
  Symbols &Table;
  /// Of the whole code, and of the functions entered so far.
  offloadcc::Uses Uses;
  VariableSet Private;
  Environment Values;
  std::map<std::string, Origin *> Origins;
  /// Each outer variable's origin and whether it has a spelling, and the values
  /// read from them. Making their names again would take most of the time.
  llvm::DenseMap<const clang::VarDecl *, std::pair<Origin *, bool>> Named;
  llvm::DenseMap<const void *, std::pair<Value, std::string>> Loaded;
  std::vector<Frame> Frames;
  Paths When = always();
  const clang::Expr *AtomicTarget = nullptr;
  bool Conditional = false;
  unsigned CallsLeft = 2000;
};

} // namespace offloadcc

#endif

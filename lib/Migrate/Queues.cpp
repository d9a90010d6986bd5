#include "Queues.h"
#include "ClangFaults.h"
#include "Lambdas.h"
#include "Origins.h"
#include "Stability.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Directive/Listings.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

using CK = ClauseKind;
using DK = DirectiveKind;

/// Queues whose numbers are known only at run time share this many dependences.
/// Two that share one are merely ordered.
constexpr int SharedQueues = 16;
constexpr int64_t AsyncSync = -2;

/// Null for the default queue. LEO's signals on one card are kept in order.
const Expr *queueOf(const Directive &D) {
  return D.argument(D.isLEO() ? CK::Target : CK::Async);
}

bool blocksHost(const Program &P, const Directive &D) {
  return D.has(CK::Wait) && !isQueued(P, D) && !D.has(CK::If);
}

/// How one function's directives are ordered.
struct Ordering {
  /// Empty if the function keeps its asynchrony.
  std::string Obstacle = {};
  const Construct *First = nullptr;
  /// The statements during which some task may be running.
  std::vector<TokenRange> Pending = {};
  /// The waits that must wait for every queue.
  std::set<const Construct *> Barriers = {};
  /// The statements that hold a wait which may not run, and so need one after.
  std::set<const Stmt *> NeedWaits = {};
  std::set<int64_t> Constants = {};
  bool HasVariableQueue = false;
};

class Analyser {
public:
  Analyser(const Unit &U, const FunctionDecl *Function)
      : U(U), P(U.P), Function(Function) {
    for (const Construct &D : P.Constructs)
      if (D.Function == Function && (!D.Parent || !D.Parent->compute()))
        Own.push_back(&D);
  }

  Ordering run() {
    for (const Construct *D : Own) {
      if (!isQueued(P, *D))
        continue;
      Found.First = Found.First ? Found.First : D;
      std::optional<int64_t> Number = valueOf(P, queueOf(*D));
      Found.HasVariableQueue |= queueOf(*D) && !Number;
      Found.Constants.insert(Number.value_or(-1));
      if (D->isLEO() != Found.First->isLEO())
        Found.Obstacle = "it has both signals and queues";
      if (Found.Obstacle.empty())
        Found.Obstacle = follow(*D);
    }
    return Found;
  }

private:
  bool waitsFor(const Construct &Wait, const Construct &Task) const {
    auto IsItsQueue = [&](const Expr *Queue) {
      return queueOf(Task) ? Queue && valueOf(P, Queue) &&
                                 valueOf(P, Queue) == valueOf(P, queueOf(Task))
                           : !Queue;
    };
    if (Task.isLEO())
      return IsItsQueue(queueOf(Wait));
    return llvm::any_of(Wait.all(CK::Wait), [&](const Clause &C) {
      return C.Arguments.empty() ||
             llvm::any_of(C.Arguments, [&](Operand Queue) {
               return IsItsQueue(Queue.Value);
             });
    });
  }

  /// Finds the wait that ends \p Task. Returns what is wrong, if anything is.
  std::string follow(const Construct &Task) {
    if (U.knows(Fact::RedirectsQueues))
      return "the program changes what a queue's number means";
    if (PragmaSite(U.Files, P.Tokens, Task.Token).IsInMacro ||
        Function->getBody()->getBeginLoc().isMacroID() ||
        !isa<CompoundStmt>(Function->getBody()))
      return "it is in a macro";
    if (isInGenericLambda(Function))
      return "it is in a generic lambda";
    if (!isStable(P, queueOf(Task), nullptr))
      return "the number of its queue has a side effect";
    for (const Stmt *Inner = Task.Marker, *Outer;
         (Outer = P.parent(Inner, Function)); Inner = Outer) {
      if (isa<CapturedStmt, OMPExecutableDirective>(Outer) ||
          P.constructAt(Outer))
        break;
      const auto *Block = dyn_cast<CompoundStmt>(Outer);
      if (!Block)
        continue;
      ArrayRef<const Stmt *> Rest(llvm::find(Block->body(), Inner),
                                  Block->body_end());
      if (const Stmt *const *End = findWait(Task, Rest))
        return checkBetween(Task, {Rest.begin(), End + 1});
    }
    return "no wait follows it in its own function and data construct";
  }

  /// The statement of \p Rest by whose end \p Task has finished, or null.
  const Stmt *const *findWait(const Construct &Task,
                              ArrayRef<const Stmt *> Rest) {
    const Stmt *const *Last = nullptr;
    for (const Stmt *const &Next : Rest) {
      const Construct *Wait = P.constructAt(Next);
      if (Wait && Wait != &Task && blocksHost(P, *Wait) &&
          waitsFor(*Wait, Task))
        return &Next;
      if (llvm::any_of(Own, [&](const Construct *D) {
            // In a loop, a wait may be for the task of the iteration before.
            return (D->Token > Task.Token || isLoop(P.unwrap(Next))) &&
                   D->has(CK::Wait) && !isQueued(P, *D) &&
                   holds(P, Next, D->Marker);
          }))
        Last = &Next;
    }
    const Construct *Wait = Last ? P.constructAt(*Last) : nullptr;
    if (Wait && blocksHost(P, *Wait))
      Found.Barriers.insert(Wait);
    else if (Last)
      Found.NeedWaits.insert(*Last);
    return Last;
  }

  bool isHostCode(const Expr *E) const {
    return E && llvm::none_of(Own, [&](const Construct *D) {
             return D->isCompute() && holds(P, D->Body, E);
           });
  }

  std::string checkBetween(const Construct &Task, ArrayRef<const Stmt *> Code) {
    Found.Pending.push_back({P.Tokens.statement(Code.front()).First,
                             P.Tokens.statement(Code.back()).Last});
    if (llvm::any_of(Code, [&](const Stmt *S) {
          return jumpsOf(P, S).certain() || jumpsOf(P, S).Possible;
        }))
      return "a jump may pass its wait";
    Uses Between = collectUses(P, Code);
    for (const auto &[Call, Callee] : Between.Calls)
      if (isHostCode(Call) &&
          (!Callee || Callee->isVirtualAsWritten() ||
           U.isOurs(Callee->getLocation()) || U.knows(Fact::Offloads, Callee)))
        return "a call before its wait may use the device too";

    for (auto [Variable, Name] : mappedData(Task)) {
      bool IsPointer = !Variable || isDataPointer(objectType(Variable));
      if (!IsPointer && Between.Declared.contains(Variable))
        return fmt::format("'{}' ends before its wait", P.text(Name));
      // A small upload reads its source at the directive.
      bool Matters = !Variable || maySend(Task, Variable) ||
                     (!IsPointer && !objectType(Variable)->isArrayType());
      if (Matters && mayChange(Between, Variable, Name))
        return fmt::format("the host may change '{}' before its wait",
                           Variable ? Variable->getNameAsString() : "*this");
    }
    return "";
  }

  /// The variables that OpenMP reads when \p Task runs, where it takes a value
  /// at the directive. Each has an expression that names it. Null is `this`.
  llvm::MapVector<const VarDecl *, const Expr *>
  mappedData(const Construct &Task) const {
    llvm::MapVector<const VarDecl *, const Expr *> Mapped;
    for (const Listing &Item : listingsOf(Task)) {
      const Expr *Root = rootOf(Item.base());
      const VarDecl *Variable = variableOf(Root);
      if (Variable ? !Task.isLEO() || !Task.Body || Item.By->copiesOut() ||
                         isMapped(Task, Variable)
                   : isa_and_nonnull<CXXThisExpr>(Root))
        Mapped.insert({Variable, Root});
    }
    const Uses &Used = collectUses(P, Task.Body);
    for (const Use &Named : llvm::concat<const Use>(Used.Variables, Used.This))
      if (Named.Where &&
          (!Named.Variable || (!Used.Declared.contains(Named.Variable) &&
                               isMapped(Task, Named.Variable))))
        Mapped.insert({Named.Variable, Named.Where});
    return Mapped;
  }

  /// Whether the host's part of \p Code may write \p Variable, or its target if
  /// it is a pointer, under any name or in a call. \p Name names it.
  bool mayChange(const Uses &Code, const VarDecl *Variable,
                 const Expr *Name) const {
    auto Writes = [](const Use &Named) {
      return !Named.Variable || isDataPointer(objectType(Named.Variable))
                 ? Named.mayWriteTarget()
                 : Named.mayWrite();
    };
    if (llvm::any_of(llvm::concat<const Use>(Code.Variables, Code.This),
                     [&](const Use &Named) {
                       return isHostCode(Named.Where) && Writes(Named) &&
                              (Named.Variable == Variable ||
                               mayOverlap(U, Name, Named.Where));
                     }))
      return true;
    return (!Variable || isDataPointer(objectType(Variable)) ||
            mayBeAliased(P, Variable, Function)) &&
           mayWriteUnseen(U, Code);
  }

  /// Whether \p Task may copy \p Variable, or its target, to the device.
  bool maySend(const Construct &Task, const VarDecl *Variable) const {
    auto IsPart = [&](const Listing &Item) {
      return variableOf(rootOf(Item.base())) == Variable;
    };
    std::vector<Listing> All = listingsInForce(P, Task);
    return llvm::none_of(All, IsPart) ||
           llvm::any_of(All, [&](const Listing &Item) {
             return IsPart(Item) && Item.In == &Task && Item.By->copiesIn() &&
                    valueOf(P, Item.length()) != 0;
           });
  }

  /// False only for a scalar that reaches \p Region as a value.
  bool isMapped(const Construct &Region, const VarDecl *Variable) const {
    if (!objectType(Variable)->isScalarType() || U.isDeclareTarget(Variable))
      return true;
    if (Region.Kind == DK::Parallel || Region.Kind == DK::Serial)
      return P.Mapped.contains(Variable) ||
             variablesIn(Region, CK::Reduction).contains(Variable);
    return collectUses(P, Region.Body).mayWrite(Variable) ||
           mayBeAliased(P, Variable, Function) ||
           llvm::any_of(Own, [&](const Construct *D) {
             return !D->isCompute() && !listingsOf(*D, Variable).empty();
           });
  }

  const Unit &U;
  const Program &P;
  const FunctionDecl *Function;
  std::vector<const Construct *> Own;
  Ordering Found;
};

/// Writes the dependences of one directive.
class Orderer {
public:
  Orderer(Rewrite &Out, const Construct &D, const Ordering &Plan)
      : Out(Out), P(Out.P), D(D), Plan(Plan),
        Stem(D.isLEO() ? "card" : "queue") {}

  void run(Replacement &New) {
    if (&D == Plan.First)
      declare();
    bool IsQueued = isQueued(P, D);
    if (!IsQueued && llvm::none_of(Plan.Pending, [&](TokenRange Range) {
          return Range.contains(D.Token);
        }))
      return;
    std::vector<Pragma *> Tasks;
    bool IsOneTask = true;
    for (Line &Each : llvm::concat<Line>(New.Before, New.Own, New.After)) {
      if (Each.Directive.Name.starts_with("target") || !Each.Code.empty())
        Tasks.push_back(&Each.Directive);
      IsOneTask &= Each.Code.empty() && Each.Directive.Name != "target data";
    }
    // Later directives must find what an OpenACC directive maps, queued or not.
    bool Defers =
        IsQueued && IsOneTask && !Tasks.empty() && canDefer(Out.U, New.Own) &&
        (D.isLEO() || D.Kind == DK::Update ||
         (D.isCompute() && New.Before.empty() && New.After.empty())) &&
        (!D.Body || !New.Own.empty() || D.isLEO());
    if (Defers)
      for (Pragma *Task : Tasks) {
        Task->add("nowait");
        Task->list("depend(inout: ", tokenOf(queueOf(D)));
        addAwaited(*Task);
      }
    else if (Pragma Wait = wait(); !Tasks.empty() || D.Body || D.has(CK::Wait))
      New.Before.insert(New.Before.begin(), Wait);
  }

private:
  std::string tokenOf(int64_t Queue) const {
    if (D.isLEO())
      Queue = std::max<int64_t>(Queue, 0);
    if (usesArray())
      return fmt::format("{}[{}]", Out.unusedName(Stem + 's'),
                         static_cast<unsigned>(Queue) % SharedQueues);
    // OpenACC's default queue is queue 0.
    return Out.unusedName(Stem + std::to_string(std::max<int64_t>(Queue, 0)));
  }

  std::string tokenOf(const Expr *Queue) const {
    if (std::optional<int64_t> Number = Queue ? valueOf(P, Queue) : 0;
        Number && (!D.isLEO() || *Number <= 0))
      return tokenOf(std::max<int64_t>(*Number, 0));
    return fmt::format(fmt::runtime(D.isLEO() ? "{0}[device_of_card({3}) % {2}]"
                                              : "{0}[(unsigned){1} % {2}]"),
                       Out.unusedName(Stem + 's'), Out.operand(Queue),
                       SharedQueues, Out.text(Queue));
  }

  bool usesArray() const {
    return Plan.HasVariableQueue || (D.isLEO() && *Plan.Constants.rbegin() > 0);
  }

  std::set<std::string> allTokens() const {
    std::set<std::string> All;
    if (usesArray())
      for (int Queue = 0; Queue < SharedQueues; ++Queue)
        All.insert(tokenOf(Queue));
    for (int64_t Queue : Plan.Constants)
      All.insert(tokenOf(std::max<int64_t>(Queue, 0)));
    return All;
  }

  /// The dependences that the `wait` clauses name. Nothing stands for all.
  std::optional<std::set<std::string>> awaited() const {
    std::set<std::string> Named, All = allTokens();
    for (const Clause &C : D.all(CK::Wait)) {
      if (C.Arguments.empty() || (D.isLEO() && usesArray()))
        return std::nullopt;
      for (Operand Queue : C.Arguments) {
        const Expr *Number = D.isLEO() ? nullptr : Queue.Value;
        if (Number && !valueOf(P, Number) && !usesArray())
          return std::nullopt;
        if (usesArray() || All.contains(tokenOf(Number)))
          Named.insert(tokenOf(Number));
      }
    }
    return Named;
  }

  void addAwaited(Pragma &Task) const {
    std::optional<std::set<std::string>> Named = awaited();
    if (!Named && usesArray()) {
      Task.list(fmt::format("depend(iterator(each = 0:{}), in: ", SharedQueues),
                Out.unusedName(Stem + 's') + "[each]");
      return;
    }
    for (const std::string &Token : Named.value_or(allTokens()))
      if (!Task.lists(Token))
        Task.list("depend(in: ", Token);
  }

  /// Only a `wait` by itself leaves other queues running: they may use the data
  /// of any other directive.
  Pragma wait() const {
    Pragma Wait = {"taskwait"};
    std::optional<std::set<std::string>> Named = awaited();
    if (D.Kind == DK::OffloadWait && usesArray())
      Named = {tokenOf(queueOf(D))};
    if (Named && *Named != allTokens() && !Plan.Barriers.contains(&D) &&
        !isQueued(P, D) && (D.Kind == DK::Wait || D.Kind == DK::OffloadWait))
      for (const std::string &Token : *Named)
        Wait.list("depend(in: ", Token);
    return Wait;
  }

  void declare() {
    // Beside the first task, a declaration could end before the last wait.
    Out.declareAtStart(
        *D.Function,
        fmt::format("char {}; /* Only for 'depend' clauses. */",
                    usesArray()
                        ? fmt::format("{}[{}]", Out.unusedName(Stem + 's'),
                                      SharedQueues)
                        : llvm::join(allTokens(), ", ")));
    for (const Stmt *Last : Plan.NeedWaits)
      Out.insertAfter(Last, {Pragma{"taskwait"}});
  }

  Rewrite &Out;
  const Program &P;
  const Construct &D;
  const Ordering &Plan;
  std::string Stem;
};

} // namespace

void learnOffloadingFunctions(Unit &U) {
  const Program &P = U.P;
  for (const Construct &D : P.Constructs) {
    if (D.Function)
      U.learn(Fact::Offloads, D.Function);
    if (D.has(CK::DeviceNum) ||
        (D.isLEO() && D.argument(CK::Target) &&
         valueOf(P, D.argument(CK::Target)).value_or(1) > 0))
      U.learn(Fact::ChoosesDevices);
    if (D.has(CK::DefaultAsync))
      U.learn(Fact::RedirectsQueues);
  }
  for (const RawFile *File : U.Files.all())
    for (auto [Index, Word] : llvm::enumerate(File->Tokens))
      if (Word.Text == "acc_set_default_async" ||
          (Word.Text == "acc_async_sync" && File->word(Index - 2) != "async"))
        U.learn(Fact::RedirectsQueues);
      else if (Word.Text == "acc_set_device_num")
        U.learn(Fact::ChoosesDevices);
      else if (Word.Text == "acc_get_default_async")
        U.learn(Fact::ReadsDefaultQueue);
  for (auto [Call, In] : U.Calls)
    if (const FunctionDecl *Callee = Call->getDirectCallee();
        In && Callee && U.isOurs(Callee->getLocation()))
      U.learn(Fact::Offloads, In);
  U.spreadToCallers(Fact::Offloads);
}

bool isQueued(const Program &P, const Directive &D) {
  return D.has(CK::Signal) ||
         (D.has(CK::Async) && valueOf(P, D.argument(CK::Async)) != AsyncSync);
}

void addOrdering(Rewrite &Out, const Construct &D, Replacement &New) {
  const Program &P = Out.P;
  // These operands have no place in the translation.
  for (const Clause &C : D.Clauses)
    if (llvm::is_contained({CK::Async, CK::Wait, CK::Signal}, C.Kind))
      for (Operand Queue : C.Arguments)
        Out.keepEffects(Queue.Value);
  if (!D.Function)
    return;
  struct Orderings : std::map<const FunctionDecl *, Ordering> {};
  auto [Entry, IsNew] = P.memo<Orderings>().try_emplace(D.Function);
  Ordering &Plan = Entry->second;
  if (IsNew)
    Plan = Analyser(Out.U, D.Function).run();
  if (Plan.First && Plan.Obstacle.empty())
    Orderer(Out, D, Plan).run(New);
  else if (Plan.First == &D)
    Out.note(fmt::format("the directives of '{}' now run to their end before "
                         "the host goes on, as for one of them {}",
                         D.Function->getNameAsString(), Plan.Obstacle));
}

} // namespace offloadcc::migrate

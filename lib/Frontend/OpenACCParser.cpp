// OpenACC's directives and clauses, with the extensions that nvc accepts.
#include "PragmaParser.h"
#include "llvm/ADT/StringSwitch.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

using DK = DirectiveKind;
using CK = ClauseKind;

template <class... Kinds> constexpr unsigned on(Kinds... Kind) {
  return ((1U << static_cast<int>(Kind)) | ...);
}

constexpr unsigned Compute = on(DK::Parallel, DK::Kernels, DK::Serial);
constexpr unsigned Structured = Compute | on(DK::Data);
constexpr unsigned Declarable = Structured | on(DK::Declare);
constexpr unsigned Queued =
    Structured | on(DK::EnterData, DK::ExitData, DK::Update);
constexpr unsigned Sized = on(DK::Parallel, DK::Kernels);
constexpr unsigned Levelled = on(DK::Loop, DK::Routine);
constexpr unsigned Managing = on(DK::Init, DK::Shutdown, DK::Set);

/// What a clause has in its parentheses.
enum class Shape {
  Nothing,
  Expression,
  OptionalExpression,
  Expressions,
  Refs,
  Reduction,
  Wait,
  Level,
  Collapse,
  Tile,
  Default,
  Words
};

struct ClauseRule {
  StringRef Name;
  CK Kind;
  Shape Holds;
  unsigned Directives;
};

constexpr ClauseRule Rules[] = {
    {"copy", CK::Copy, Shape::Refs, Declarable},
    {"copyin", CK::CopyIn, Shape::Refs, Declarable | on(DK::EnterData)},
    {"copyout", CK::CopyOut, Shape::Refs, Declarable | on(DK::ExitData)},
    {"create", CK::Create, Shape::Refs, Declarable | on(DK::EnterData)},
    {"present", CK::Present, Shape::Refs, Declarable},
    {"no_create", CK::NoCreate, Shape::Refs, Structured},
    {"delete", CK::Delete, Shape::Refs, on(DK::ExitData)},
    {"deviceptr", CK::DevicePtr, Shape::Refs, Declarable},
    {"attach", CK::Attach, Shape::Refs, Structured | on(DK::EnterData)},
    {"detach", CK::Detach, Shape::Refs, on(DK::ExitData)},
    {"device_resident", CK::DeviceResident, Shape::Refs, on(DK::Declare)},
    {"link", CK::Link, Shape::Refs, on(DK::Declare)},
    {"host", CK::UpdateHost, Shape::Refs, on(DK::Update)},
    {"self", CK::UpdateHost, Shape::Refs, on(DK::Update)},
    {"device", CK::UpdateDevice, Shape::Refs, on(DK::Update)},
    {"use_device", CK::UseDevice, Shape::Refs, on(DK::HostData)},
    {"private", CK::Private, Shape::Refs, Compute | on(DK::Loop)},
    {"firstprivate", CK::FirstPrivate, Shape::Refs, Compute},
    {"reduction", CK::Reduction, Shape::Reduction, Compute | on(DK::Loop)},
    {"if", CK::If, Shape::Expression,
     Queued | Managing | on(DK::HostData, DK::Wait, DK::Atomic)},
    {"self", CK::Self, Shape::OptionalExpression, Compute},
    {"async", CK::Async, Shape::OptionalExpression, Queued | on(DK::Wait)},
    {"wait", CK::Wait, Shape::Wait, Queued},
    {"num_gangs", CK::NumGangs, Shape::Expressions, Sized},
    {"num_workers", CK::NumWorkers, Shape::Expression, Sized},
    {"vector_length", CK::VectorLength, Shape::Expression, Sized},
    {"default", CK::DefaultNone, Shape::Default, Structured},
    {"finalize", CK::Finalize, Shape::Nothing, on(DK::ExitData)},
    {"if_present", CK::IfPresent, Shape::Nothing, on(DK::Update, DK::HostData)},
    {"gang", CK::Gang, Shape::Level, Levelled},
    {"worker", CK::Worker, Shape::Level, Levelled},
    {"vector", CK::Vector, Shape::Level, Levelled},
    {"seq", CK::Seq, Shape::Nothing, Levelled},
    {"auto", CK::Auto, Shape::Nothing, on(DK::Loop)},
    {"independent", CK::Independent, Shape::Nothing, on(DK::Loop)},
    {"collapse", CK::Collapse, Shape::Collapse, on(DK::Loop)},
    {"tile", CK::Tile, Shape::Tile, on(DK::Loop)},
    {"bind", CK::Bind, Shape::Words, on(DK::Routine)},
    {"nohost", CK::NoHost, Shape::Nothing, on(DK::Routine)},
    {"device_type", CK::DeviceType, Shape::Words,
     Structured | Levelled | Managing | on(DK::Update)},
    {"device_num", CK::DeviceNum, Shape::Expression, Managing},
    {"default_async", CK::DefaultAsync, Shape::Expression, on(DK::Set)},
    {"read", CK::Read, Shape::Nothing, on(DK::Atomic)},
    {"write", CK::Write, Shape::Nothing, on(DK::Atomic)},
    {"update", CK::Update, Shape::Nothing, on(DK::Atomic)},
    {"capture", CK::Capture, Shape::Nothing, on(DK::Atomic)},
};

/// The names of OpenACC 1.0 and 2.0 that later versions keep as synonyms.
StringRef modernName(StringRef Name) {
  return llvm::StringSwitch<StringRef>(Name)
      .Cases({"pcopy", "present_or_copy"}, "copy")
      .Cases({"pcopyin", "present_or_copyin"}, "copyin")
      .Cases({"pcopyout", "present_or_copyout"}, "copyout")
      .Cases({"pcreate", "present_or_create"}, "create")
      .Case("dtype", "device_type")
      .Default(Name);
}

class OpenACCParser {
public:
  OpenACCParser(PragmaParser &In, Directive &Result) : In(In), Result(Result) {}

  void parse() {
    name();
    while (!In.atEnd()) {
      In.accept(tok::comma);
      clause();
    }
    if (In.failed())
      return;
    if (!(on(Result.Kind) & Managing))
      chooseDeviceClauses();
    checkRequiredClauses();
  }

private:
  void name() {
    SourceLocation Where = In.location();
    Result.Name = In.take();
    if (Result.Name == "region") {
      In.Diags.warn(Warning::Dialect, Where, "'region' is read as 'kernels'");
      Result.Name = "kernels";
    }
    if ((Result.Name == "enter" || Result.Name == "exit") && In.accept("data"))
      Result.Name += " data";
    auto Kind = llvm::StringSwitch<std::optional<DK>>(Result.Name)
                    .Case("parallel", DK::Parallel)
                    .Case("kernels", DK::Kernels)
                    .Case("serial", DK::Serial)
                    .Case("loop", DK::Loop)
                    .Case("data", DK::Data)
                    .Case("host_data", DK::HostData)
                    .Case("enter data", DK::EnterData)
                    .Case("exit data", DK::ExitData)
                    .Case("update", DK::Update)
                    .Case("wait", DK::Wait)
                    .Case("declare", DK::Declare)
                    .Case("routine", DK::Routine)
                    .Case("atomic", DK::Atomic)
                    .Case("cache", DK::Cache)
                    .Case("init", DK::Init)
                    .Case("shutdown", DK::Shutdown)
                    .Case("set", DK::Set)
                    .Default(std::nullopt);
    if (!Kind)
      return In.fail(Where, Result.Name.empty()
                                ? "expected an OpenACC directive"
                                : fmt::format("unknown OpenACC directive '{}'",
                                              Result.Name));
    Result.Kind = *Kind;
    Result.HasLoop = Kind == DK::Loop;
    if (Result.isCompute() && In.accept("loop")) {
      Result.HasLoop = true;
      Result.Name += " loop";
    }
    argumentsOfName(Where);
  }

  void argumentsOfName(SourceLocation Where) {
    if (Result.Kind == DK::Wait) {
      Clause Wait{CK::Wait, "wait", Where};
      waitArguments(Wait);
      Result.Clauses.push_back(std::move(Wait));
    } else if (Result.Kind == DK::Routine && In.accept(tok::l_paren)) {
      // Of a qualified name, the last part is enough to find the function.
      while (!In.atEnd() && !In.at(tok::r_paren))
        Result.RoutineName = In.take();
      In.expect(tok::r_paren);
    } else if (Result.Kind == DK::Cache) {
      // Only the names count: what to cache is worked out from the accesses.
      Clause Cache{CK::Cache, "cache", Where};
      In.expect(tok::l_paren);
      arguments(Shape::Refs, Cache);
      In.expect(tok::r_paren);
      Cache.Range.setEnd(In.previousLocation());
      Result.IgnoredClauses.push_back(std::move(Cache));
    }
  }

  const ClauseRule *findRule(StringRef Name, SourceLocation Where) {
    unsigned Here = on(Result.Kind) | (Result.HasLoop ? on(DK::Loop) : 0);
    auto Modern = modernName(Name);
    for (const ClauseRule &Rule : Rules)
      if (Rule.Name == Modern && (Rule.Directives & Here))
        return &Rule;
    const ClauseRule *Nearest =
        std::ranges::min_element(Rules, {}, [&](const ClauseRule &Rule) {
          return Rule.Name.edit_distance(Name);
        });
    if (Nearest->Name == Modern) {
      In.fail(Where, fmt::format("'{}' cannot be used on '{}'", Name.str(),
                                 Result.Name));
    } else {
      In.fail(Where, fmt::format("unknown OpenACC clause '{}'", Name.str()));
      if (Nearest->Name.edit_distance(Name) <= 2)
        In.Diags.note(Where,
                      fmt::format("did you mean '{}'?", Nearest->Name.str()));
    }
    return nullptr;
  }

  void clause() {
    SourceLocation Where = In.location();
    if (In.word().empty())
      return In.fail("expected an OpenACC clause");
    std::string Name = In.take();
    const ClauseRule *Rule = findRule(Name, Where);
    if (!Rule)
      return;
    if (In.at(tok::l_square))
      return In.fail(
          fmt::format("'{}[...]' is not OpenACC; for dimensions, write "
                      "'num_gangs(a, b)' and 'gang(dim: 2)'",
                      Name));
    Clause Parsed{Rule->Kind, Name, Where};
    if (Rule->Holds == Shape::Wait) {
      waitArguments(Parsed);
    } else if (Rule->Holds == Shape::Expression ||
               (Rule->Holds == Shape::OptionalExpression &&
                In.at(tok::l_paren))) {
      Parsed.Arguments = {In.parenthesized()};
    } else if (Rule->Holds == Shape::Level) {
      levelArguments(Parsed);
    } else if (Rule->Holds != Shape::Nothing &&
               Rule->Holds != Shape::OptionalExpression) {
      In.expect(tok::l_paren);
      arguments(Rule->Holds, Parsed);
      In.expect(tok::r_paren);
    }
    Parsed.Range.setEnd(In.previousLocation());
    Result.Clauses.push_back(std::move(Parsed));
  }

  void arguments(Shape Holds, Clause &Parsed) {
    switch (Holds) {
    case Shape::Reduction:
      Parsed.Operator = reductionOperator();
      In.expect(tok::colon);
      [[fallthrough]];
    case Shape::Refs:
      modifiers(Parsed);
      Parsed.Refs = In.dataRefList();
      return;
    case Shape::Collapse:
      Parsed.Force = In.acceptLabel("force");
      Parsed.Arguments = {In.expression()};
      return;
    case Shape::Tile:
      do
        Parsed.Arguments.push_back(sizeOrStar());
      while (In.accept(tok::comma));
      return;
    case Shape::Default:
      if (In.accept("present"))
        Parsed.Kind = CK::DefaultPresent;
      else if (!In.accept("none"))
        In.fail("expected 'none' or 'present'");
      return;
    case Shape::Words:
      do {
        if (In.word().empty() && !In.at(tok::star) &&
            !In.at(tok::string_literal))
          In.fail("expected a name");
        Parsed.Words.push_back(StringRef(In.take()).trim('"').str());
      } while (In.accept(tok::comma));
      return;
    default:
      Parsed.Arguments = In.expressionList();
      if (Parsed.Arguments.size() > 3)
        In.fail(Parsed.Range, "gangs have at most three dimensions");
    }
  }

  /// `always, zero:`. Only the colon tells these words from variables.
  void modifiers(Clause &Parsed) {
    unsigned Ahead = 1;
    while (In.peek(Ahead).is(tok::comma) &&
           In.peek(Ahead + 1).is(tok::identifier))
      Ahead += 2;
    if (In.word().empty() || In.peek(Ahead).isNot(tok::colon))
      return;
    do {
      SourceLocation Where = In.location();
      std::string Word = In.take();
      Parsed.ReadOnly |= Word == "readonly";
      Parsed.Zero |= Word == "zero";
      Parsed.AlwaysIn |= Word == "always" || Word == "alwaysin";
      Parsed.AlwaysOut |= Word == "always" || Word == "alwaysout";
      Parsed.Capture |= Word == "capture";
      bool CopiesIn = Parsed.allocates() && Parsed.copiesIn(),
           CopiesOut = Parsed.allocates() && Parsed.copiesOut();
      if (!llvm::StringSwitch<bool>(Word)
               .Cases({"readonly", "zero"}, true)
               .Case("always", CopiesIn || CopiesOut)
               .Case("alwaysin", CopiesIn)
               .Case("alwaysout", CopiesOut)
               .Case("capture", Parsed.allocates())
               .Default(false))
        return In.fail(Where, fmt::format("'{}' is not a modifier of '{}'",
                                          Word, Parsed.Name));
    } while (In.accept(tok::comma));
    In.expect(tok::colon);
  }

  Operand sizeOrStar() {
    if (In.peek(1).isOneOf(tok::comma, tok::r_paren) && In.accept(tok::star))
      return {};
    return In.expression();
  }

  ReductionOperator reductionOperator() {
    SourceLocation Where = In.location();
    std::string Written = In.take();
    if (Written == "-") {
      In.Diags.warn(Warning::Dialect, Where,
                    "OpenACC has no '-' reduction; it is read as '+'");
      Written = "+";
    }
    if (std::optional<ReductionOperator> Known =
            reductionOperatorSpelled(Written))
      return *Known;
    In.fail(Where, "expected one of the operators + * max min & | ^ && ||");
    return {};
  }

  void waitArguments(Clause &Wait) {
    if (!In.accept(tok::l_paren))
      return;
    if (In.acceptLabel("devnum")) {
      Result.Clauses.push_back(
          {CK::WaitDevice, "devnum", Wait.Range, {}, {In.expression()}});
      In.accept(tok::colon);
    }
    In.acceptLabel("queues");
    if (!In.at(tok::r_paren))
      Wait.Arguments = In.expressionList();
    In.expect(tok::r_paren);
  }

  void levelArguments(Clause &Level) {
    if (!In.accept(tok::l_paren))
      return;
    do {
      if (In.acceptLabel("dim")) {
        Result.Clauses.push_back(
            {CK::GangDimension, "dim", Level.Range, {}, {In.expression()}});
      } else if (In.acceptLabel("static")) {
        // Equal loops always share out their iterations alike, as this asks.
        Result.Clauses.push_back(
            {CK::GangStatic, "static", Level.Range, {}, {sizeOrStar()}});
      } else {
        if (!In.acceptLabel("num"))
          In.acceptLabel("length");
        Level.Arguments = {In.expression()};
      }
    } while (In.accept(tok::comma));
    In.expect(tok::r_paren);
  }

  /// Puts in force the clauses that follow `device_type(nvidia)`, or else `*`.
  /// The CPU device stands in for a GPU, so it takes the same ones.
  void chooseDeviceClauses() {
    auto Names = [](const Clause &C, StringRef Type) {
      return C.Kind == CK::DeviceType &&
             llvm::any_of(C.Words, [&](StringRef Word) {
               Word.consume_front("acc_device_");
               return Word.equals_insensitive(Type) ||
                      (Type == "nvidia" && Word == "tesla");
             });
    };
    auto IsLevel = std::mem_fn(&Clause::isLevel);
    bool Named = llvm::any_of(
        Result.Clauses, [&](const Clause &C) { return Names(C, "nvidia"); });
    std::vector<Clause> General, Specific;
    std::vector<Clause> &Ignored = Result.IgnoredClauses, *Group = &General;
    std::vector<std::string> DeviceTypes;
    for (Clause &C : Result.Clauses) {
      if (C.Kind == CK::DeviceType) {
        Group = Names(C, Named ? "nvidia" : "*") ? &Specific : &Ignored;
        DeviceTypes = C.Words;
      } else {
        C.DeviceTypes = DeviceTypes;
      }
      if (C.Kind == CK::DeviceType || C.Kind == CK::GangStatic)
        Ignored.push_back(std::move(C));
      else
        (C.Refs.empty() ? *Group : General).push_back(std::move(C));
    }
    if (llvm::any_of(Specific, IsLevel)) {
      llvm::copy_if(General, std::back_inserter(Ignored), IsLevel);
      llvm::erase_if(General, IsLevel);
    }
    llvm::append_range(General, Specific);
    Result.Clauses = std::move(General);
  }

  void checkRequiredClauses() {
    bool ListsData = !Result.items().empty();
    if (!ListsData &&
        (on(Result.Kind) & on(DK::EnterData, DK::ExitData, DK::Update,
                              DK::Declare, DK::HostData)))
      In.fail(Result.Location,
              fmt::format("'{}' needs a clause that lists data", Result.Name));
    if (!ListsData && Result.Kind == DK::Data && !Result.has(CK::DefaultNone) &&
        !Result.has(CK::DefaultPresent))
      In.Diags.warn(Warning::Dialect, Result.Location,
                    "'data' with no data clause has no effect");
    if (Result.Kind == DK::Routine &&
        llvm::none_of(Result.Clauses, std::mem_fn(&Clause::isLevel)))
      In.Diags.warn(Warning::Dialect, Result.Location,
                    "'routine' with no level is read as 'routine seq'");
    if (const Clause *Seq = Result.find(CK::Seq))
      for (CK Other : {CK::Gang, CK::Worker, CK::Vector, CK::Independent})
        if (const Clause *Excess = Result.find(Other))
          In.Diags.warn(Warning::Dialect, Excess->Range,
                        fmt::format("'{}' is ignored beside '{}'", Excess->Name,
                                    Seq->Name));
  }

  PragmaParser &In;
  Directive &Result;
};

} // namespace

bool isOpenACCClause(StringRef Name) {
  return llvm::any_of(Rules,
                      [Modern = modernName(Name)](const ClauseRule &Rule) {
                        return Rule.Name == Modern;
                      });
}

void parseOpenACC(PragmaParser &Parser, Directive &Result) {
  OpenACCParser(Parser, Result).parse();
}

} // namespace offloadcc

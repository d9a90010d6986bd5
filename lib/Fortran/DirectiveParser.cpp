// flang has a parser for these lines, but it refuses forms that nvfortran
// accepts. Words are matched by their longest prefix, as fixed form has no
// blanks between them.
#include "Directive.h"
#include "offloadcc/abi.h"
#include "openacc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace offloadcc::fortran {
namespace {

using enum DirectiveKind;

struct DirectiveRow {
  StringLiteral Name;
  DirectiveKind Kind;
  bool IsCombined = false;
};

constexpr DirectiveRow Directives[] = {
    {"parallel", Parallel},  {"parallel loop", Parallel, true},
    {"serial", Serial},      {"serial loop", Serial, true},
    {"kernels", Kernels},    {"kernels loop", Kernels, true},
    {"region", Kernels},     {"region do", Kernels, true},
    {"loop", Loop},          {"do", Loop},
    {"data", Data},          {"data region", Data},
    {"host_data", HostData}, {"enter data", EnterData},
    {"exit data", ExitData}, {"update", Update},
    {"wait", Wait},          {"init", Init},
    {"shutdown", Shutdown},  {"set", Set},
    {"atomic", Atomic},      {"cache", Cache},
    {"routine", Routine},    {"declare", Declare}};

template <typename... Kinds> constexpr unsigned on(Kinds... Each) {
  return ((1U << static_cast<unsigned>(Each)) | ...);
}

constexpr unsigned Compute = on(Parallel, Serial, Kernels);
constexpr unsigned Structured = Compute | on(Data);
constexpr unsigned Sized = on(Parallel, Kernels, Serial);
constexpr unsigned Queued = Structured | on(EnterData, ExitData, Update, Wait);
constexpr unsigned Devices = on(Init, Shutdown, Set);
constexpr unsigned In = OFFLOADCC_IN, Out = OFFLOADCC_OUT;

enum Arguments { None, Optional, One, List };

struct ClauseRow {
  StringLiteral Name;
  ClauseKind Kind;
  Arguments Takes;
  /// The directives that it may be on.
  unsigned Places;
  unsigned Flags = 0;
};

constexpr ClauseKind Moves = ClauseKind::Data;
constexpr ClauseRow Clauses[] = {
    {"copy", Moves, List, Structured, In | Out},
    {"pcopy", Moves, List, Structured, In | Out},
    {"present_or_copy", Moves, List, Structured, In | Out},
    {"copyin", Moves, List, Structured | on(EnterData), In},
    {"pcopyin", Moves, List, Structured | on(EnterData), In},
    {"present_or_copyin", Moves, List, Structured | on(EnterData), In},
    {"copyout", Moves, List, Structured | on(ExitData), Out},
    {"pcopyout", Moves, List, Structured | on(ExitData), Out},
    {"present_or_copyout", Moves, List, Structured | on(ExitData), Out},
    {"create", Moves, List, Structured | on(EnterData)},
    {"pcreate", Moves, List, Structured | on(EnterData)},
    {"present_or_create", Moves, List, Structured | on(EnterData)},
    {"present", Moves, List, Structured, OFFLOADCC_PRESENT},
    {"no_create", Moves, List, Structured, OFFLOADCC_NO_CREATE},
    {"attach", Moves, List, Structured | on(EnterData), OFFLOADCC_ATTACH},
    {"detach", Moves, List, on(ExitData), OFFLOADCC_ATTACH},
    {"delete", Moves, List, on(ExitData)},
    {"host", Moves, List, on(Update), Out},
    {"self", Moves, List, on(Update), Out},
    {"device", Moves, List, on(Update), In},
    {"deviceptr", ClauseKind::DevicePtr, List, Structured},
    {"use_device", ClauseKind::UseDevice, List, on(HostData)},
    {"private", ClauseKind::Private, List, Compute | on(Loop)},
    {"firstprivate", ClauseKind::FirstPrivate, List, Compute},
    {"reduction", ClauseKind::Reduction, List, Compute | on(Loop)},
    {"if", ClauseKind::If, One, Queued | Devices | on(HostData, Atomic)},
    {"self", ClauseKind::Self, Optional, Compute},
    {"async", ClauseKind::Async, Optional, Queued},
    {"wait", ClauseKind::Wait, Optional, Queued},
    {"num_gangs", ClauseKind::NumGangs, List, Sized},
    {"num_workers", ClauseKind::NumWorkers, One, Sized},
    {"vector_length", ClauseKind::VectorLength, One, Sized},
    {"default", ClauseKind::DefaultNone, One, Structured},
    {"finalize", ClauseKind::Finalize, None, on(ExitData)},
    {"if_present", ClauseKind::IfPresent, None, on(Update, HostData)},
    {"gang", ClauseKind::Gang, Optional, on(Loop, Routine)},
    {"worker", ClauseKind::Worker, Optional, on(Loop, Routine)},
    {"vector", ClauseKind::Vector, Optional, on(Loop, Routine)},
    {"seq", ClauseKind::Seq, None, on(Loop, Routine)},
    {"auto", ClauseKind::Auto, None, on(Loop)},
    {"independent", ClauseKind::Independent, None, on(Loop)},
    {"collapse", ClauseKind::Collapse, One, on(Loop)},
    {"tile", ClauseKind::Tile, List, on(Loop)},
    {"shortloop", ClauseKind::Hint, None, on(Loop)},
    {"device_type", ClauseKind::DeviceType, List,
     Structured | Devices | on(Loop, Update, Routine)},
    {"dtype", ClauseKind::DeviceType, List,
     Structured | Devices | on(Loop, Update, Routine)},
    {"device_num", ClauseKind::DeviceNum, One, Devices},
    {"default_async", ClauseKind::DefaultAsync, One, on(Set)},
    {"read", ClauseKind::AtomicRead, None, on(Atomic)},
    {"write", ClauseKind::AtomicWrite, None, on(Atomic)},
    {"update", ClauseKind::AtomicUpdate, None, on(Atomic)},
    {"capture", ClauseKind::AtomicCapture, None, on(Atomic)},
    {"bind", ClauseKind::Bind, One, on(Routine)},
    {"nohost", ClauseKind::Hint, None, on(Routine)}};

/// In the order of Operator.
constexpr StringLiteral Operators[] = {"+",    "*",     "max",   "min",
                                       "iand", "ior",   "ieor",  ".and.",
                                       ".or.", ".eqv.", ".neqv."};

/// The place of the first of \p Wanted that is outside parentheses and quotes.
size_t findOutermost(StringRef Text, char Wanted) {
  int Depth = 0;
  char Quote = 0;
  for (auto [Index, Letter] : enumerate(Text)) {
    if (Quote)
      Quote = Letter == Quote ? 0 : Quote;
    else if (Letter == Wanted && Depth == 0)
      return Index;
    else if (Letter == '\'' || Letter == '"')
      Quote = Letter;
    else
      Depth +=
          StringRef("([").contains(Letter) - StringRef(")]").contains(Letter);
  }
  return StringRef::npos;
}

SmallVector<StringRef> splitList(StringRef Text) {
  SmallVector<StringRef> Parts;
  for (size_t Comma; (Comma = findOutermost(Text, ',')) != StringRef::npos;
       Text = Text.drop_front(Comma + 1))
    Parts.push_back(Text.take_front(Comma).trim());
  Parts.push_back(Text.trim());
  return Parts;
}

/// Removes `word:` from the front of \p Text, and returns the word.
StringRef takeModifier(StringRef &Text) {
  size_t Colon = findOutermost(Text, ':');
  if (Colon == StringRef::npos)
    return "";
  StringRef Word = Text.take_front(Colon).trim();
  Text = Text.drop_front(Colon + 1).ltrim();
  return Word;
}

/// \p Text after \p Name, whose blanks are optional; nothing if it is not next.
std::optional<StringRef> after(StringRef Name, StringRef Text) {
  for (StringRef Word : split(Name, ' '))
    if (!(Text = Text.ltrim()).consume_front_insensitive(Word))
      return std::nullopt;
  return Text;
}

class Parser {
public:
  Parser(StringRef Line, Locator Locate, Diagnostics &Diags)
      : Rest(Line), Locate(Locate), Diags(Diags) {}

  std::optional<Directive> parse();

private:
  bool fail(StringRef Where, const Twine &Text, const Twine &Remedy = "") {
    Diags.error(Locate(Where.data()), Text, Remedy);
    return false;
  }
  StringRef nextWord() const {
    return Rest.take_front(std::max<size_t>(
        Rest.find_if([](char C) { return !isAlnum(C) && C != '_'; }), 1));
  }
  bool isAllowed(const ClauseRow &Row) const {
    return Row.Places & (on(Result.Kind) | (Result.IsCombined ? on(Loop) : 0));
  }

  bool parseParentheses(std::optional<StringRef> &Inside);
  bool parseClause();
  bool parseArguments(Clause &New, StringRef Text);
  bool parseDataModifiers(Clause &New, StringRef &Text);
  bool parseOperator(Clause &New, StringRef &Text);
  bool parseLevel(Clause &New, StringRef Text);
  bool parseWait(Clause &New, StringRef Text);
  bool parseDeviceTypes(Clause &New, StringRef Text);
  bool addOperands(Clause &New, StringRef Text);
  void add(Clause New);
  bool validate();

  /// How well the last `device_type` fits our devices.
  enum class Fit { Unstated, None, Any, Named };

  StringRef Rest;
  Locator Locate;
  Diagnostics &Diags;
  Directive Result{};
  Fit Group = Fit::Unstated;
  std::vector<Clause> ForAny, ForNamed;
  bool HasNamedGroup = false;
};

bool Parser::parseParentheses(std::optional<StringRef> &Inside) {
  StringRef Open = Rest = Rest.ltrim();
  if (!Rest.consume_front("("))
    return true;
  size_t Close = findOutermost(Rest, ')');
  if (Close == StringRef::npos)
    return fail(Open, "this '(' is not closed");
  Inside = Rest.take_front(Close).trim();
  Rest = Rest.drop_front(Close + 1);
  return true;
}

bool Parser::addOperands(Clause &New, StringRef Text) {
  SmallVector<StringRef> Parts = splitList(Text);
  // Lists that are continued over many lines often end in a comma.
  if (Parts.size() > 1 && Parts.back().empty())
    Parts.pop_back();
  for (StringRef Part : Parts) {
    if (Part.empty())
      return fail(Text, "an argument of '" + New.Name + "' is missing");
    if (size_t Bracket = findOutermost(Part, '[');
        Bracket != StringRef::npos && Bracket)
      return fail(Part, "'" + Part + "' is a section in C's notation",
                  "Fortran's is 'a(first:last)'");
    New.Operands.push_back({Part, Locate(Part.data())});
  }
  return true;
}

bool Parser::parseDataModifiers(Clause &New, StringRef &Text) {
  StringRef Words = takeModifier(Text);
  if (Words.empty())
    return true;
  unsigned ToDevice = New.Flags & In ? OFFLOADCC_ALWAYS_IN : 0;
  unsigned ToHost = New.Flags & Out ? OFFLOADCC_ALWAYS_OUT : 0;
  for (StringRef Word : splitList(Words)) {
    unsigned Flags = StringSwitch<unsigned>(Word)
                         .Case("always", ToDevice | ToHost)
                         .Case("alwaysin", ToDevice)
                         .Case("alwaysout", ToHost)
                         .Case("capture", OFFLOADCC_OWN_COPY)
                         .Case("zero", ToDevice ? 0 : OFFLOADCC_ZERO)
                         .Default(0);
    if (!Flags && (Word != "readonly" || !ToDevice))
      return fail(Word,
                  "'" + Word + "' is not a modifier of '" + New.Name + "'");
    New.Flags |= Flags;
  }
  return true;
}

bool Parser::parseOperator(Clause &New, StringRef &Text) {
  StringRef Whole = Text, Word = takeModifier(Text);
  if (Word == "-") {
    Diags.warn(Warning::Dialect, Locate(Word.data()),
               "'-' is not a reduction operator, and is read as '+'");
    Word = "+";
  }
  const StringLiteral *Found = find(Operators, Word);
  if (Found == std::end(Operators))
    return fail(Whole, "'reduction' must start with an operator and a colon",
                "the operators are " + join(ArrayRef(Operators), " "));
  New.Reduces = static_cast<Operator>(Found - Operators);
  return addOperands(New, Text);
}

/// Sizes on a loop only tune it, so those that are not literals are dropped.
bool Parser::parseLevel(Clause &New, StringRef Text) {
  for (StringRef Part : splitList(Text)) {
    StringRef Word = takeModifier(Part);
    if (New.Kind == ClauseKind::Gang && Word == "dim") {
      if (Part.getAsInteger(10, New.Number) || New.Number < 1 || New.Number > 3)
        return fail(Part, "the 'dim' of 'gang' must be 1, 2 or 3");
    } else if (!is_contained({"", "num", "static", "length"}, Word)) {
      return fail(Word,
                  "'" + Word + "' is not a modifier of '" + New.Name + "'");
    } else if (New.Kind == ClauseKind::Vector) {
      std::ignore = Part.getAsInteger(10, New.Number);
    }
  }
  return true;
}

bool Parser::parseWait(Clause &New, StringRef Text) {
  StringRef Word = takeModifier(Text);
  if (Word == "devnum") {
    Clause Device{ClauseKind::WaitDevice, Word, New.At};
    StringRef Number = takeModifier(Text);
    if (!addOperands(Device, Number.empty() ? Text : Number))
      return false;
    add(Device);
    if (Number.empty())
      return true;
    Word = takeModifier(Text);
  }
  if (!Word.empty() && Word != "queues")
    return fail(Word, "'" + Word + "' is not a modifier of 'wait'");
  return addOperands(New, Text);
}

bool Parser::parseDeviceTypes(Clause &New, StringRef Text) {
  SmallVector<StringRef> Names = splitList(Text);
  if (!(on(Result.Kind) & Devices)) {
    Group = is_contained(Names, "nvidia") ? Fit::Named
            : is_contained(Names, "*")    ? Fit::Any
                                          : Fit::None;
    HasNamedGroup |= Group == Fit::Named;
    return true;
  }
  for (StringRef Name : Names) {
    StringRef Bare = Name;
    Bare.consume_front("acc_device_");
    New.Number = StringSwitch<int>(Bare)
                     .Cases({"default", "*"}, acc_device_default)
                     .Cases({"host", "multicore"}, acc_device_host)
                     .Case("not_host", acc_device_not_host)
                     .Case("nvidia", acc_device_nvidia)
                     .Case("radeon", acc_device_radeon)
                     .Case("cpu", acc_device_cpu)
                     .Default(acc_device_none);
    if (New.Number == acc_device_none)
      return fail(Name, "'" + Name + "' is not a type of device",
                  "the types are nvidia, cpu, host and default");
    Result.Clauses.push_back(New);
  }
  return true;
}

bool Parser::parseArguments(Clause &New, StringRef Text) {
  switch (New.Kind) {
  case ClauseKind::Data:
    return parseDataModifiers(New, Text) && addOperands(New, Text);
  case ClauseKind::Reduction:
    return parseOperator(New, Text);
  case ClauseKind::Gang:
  case ClauseKind::Worker:
  case ClauseKind::Vector:
    return parseLevel(New, Text);
  case ClauseKind::Wait:
    return parseWait(New, Text);
  case ClauseKind::DeviceType:
    return parseDeviceTypes(New, Text);
  case ClauseKind::Tile:
    New.Number = splitList(Text).size();
    return true;
  case ClauseKind::DefaultNone:
    if (Text == "present")
      New.Kind = ClauseKind::DefaultPresent;
    return Text == "present" || Text == "none" ||
           fail(Text, "'default' takes 'none' or 'present'");
  case ClauseKind::Collapse:
    if (StringRef Word = takeModifier(Text); !Word.empty() && Word != "force")
      return fail(Word, "'" + Word + "' is not a modifier of 'collapse'");
    return addOperands(New, Text);
  default:
    return addOperands(New, Text);
  }
}

void Parser::add(Clause New) {
  if (Group != Fit::None)
    (Group == Fit::Named ? ForNamed
     : Group == Fit::Any ? ForAny
                         : Result.Clauses)
        .push_back(std::move(New));
}

bool Parser::parseClause() {
  const ClauseRow *Best = nullptr;
  for (const ClauseRow &Row : Clauses)
    if (Rest.starts_with_insensitive(Row.Name) &&
        (!Best || std::pair(Row.Name.size(), isAllowed(Row)) >
                      std::pair(Best->Name.size(), isAllowed(*Best))))
      Best = &Row;
  StringRef Start = Rest, Word = nextWord();
  if (!Best || (Best->Takes > Optional && Word.size() > Best->Name.size()))
    return fail(Start, "'" + Word + "' is not an OpenACC clause");
  if (!isAllowed(*Best))
    return fail(Start,
                "'" + Best->Name + "' is not allowed on '" + Result.Name + "'");
  Rest = Rest.drop_front(Best->Name.size());

  Clause New{Best->Kind, Best->Name, Locate(Start.data()), {}, Best->Flags};
  std::optional<StringRef> Inside;
  if (Best->Takes != None && !parseParentheses(Inside))
    return false;
  if (!Inside && Best->Takes > Optional)
    return fail(Start, "'" + New.Name + "' needs an argument in parentheses");
  if (Inside && !parseArguments(New, *Inside))
    return false;
  size_t Most = New.Kind == ClauseKind::NumGangs ? 3 : 1;
  if (New.Operands.size() > Most && New.Kind != ClauseKind::Wait &&
      (Best->Takes != List || Most > 1))
    return fail(Start, "'" + New.Name + "' has too many arguments");
  if (New.Kind != ClauseKind::DeviceType)
    add(std::move(New));
  return true;
}

bool Parser::validate() {
  using enum ClauseKind;
  auto Conflict = [&](const Clause &Later, const Clause &Earlier) {
    Diags.error(Later.At, "'" + Later.Name + "' conflicts with the '" +
                              Earlier.Name + "' before it");
    return false;
  };
  static const std::initializer_list<ClauseKind> Exclusive[] = {
      {If},
      {Self},
      {Async},
      {NumGangs},
      {NumWorkers},
      {VectorLength},
      {Collapse},
      {DeviceNum},
      {DefaultAsync},
      {Seq, Auto},
      {Auto, Independent},
      {DefaultNone, DefaultPresent},
      {AtomicRead, AtomicWrite, AtomicUpdate, AtomicCapture}};
  auto SameText = [](const Operand &A, const Operand &B) {
    return A.Text == B.Text;
  };
  for (const auto &Kinds : Exclusive) {
    const Clause *First = nullptr;
    for (const Clause &Each : Result.Clauses) {
      if (!is_contained(Kinds, Each.Kind))
        continue;
      if (First && (First->Kind != Each.Kind ||
                    !llvm::equal(First->Operands, Each.Operands, SameText)))
        return Conflict(Each, *First);
      First = &Each;
    }
  }
  if (const Clause *InOrder = Result.find(Seq))
    for (ClauseKind Other : {Gang, Worker, Vector, Independent})
      if (const Clause *Found = Result.find(Other))
        Diags.warn(Warning::Dialect, InOrder->At,
                   "'seq' overrides '" + Found->Name + "'");
  if (on(Result.Kind) & on(EnterData, ExitData, Update) &&
      !Result.find(ClauseKind::Data)) {
    Diags.error(Result.At, "'" + Result.Name + "' names no data");
    return false;
  }
  return true;
}

std::optional<Directive> Parser::parse() {
  Rest = Rest.ltrim();
  Result.At = Locate(Rest.data());
  Result.IsEnd = Rest.consume_front_insensitive("end");
  const DirectiveRow *Best = nullptr;
  for (const DirectiveRow &Row : Directives)
    if (after(Row.Name, Rest) && (!Best || Row.Name.size() > Best->Name.size()))
      Best = &Row;
  if (!Best) {
    Rest = Rest.ltrim();
    fail(Rest, "'" + nextWord() + "' is not an OpenACC directive");
    return std::nullopt;
  }
  Rest = *after(Best->Name, Rest);
  Result.Kind = Best->Kind;
  Result.Name = Best->Name;
  Result.IsCombined = Best->IsCombined;
  if (Best->Name.contains("region") && !Result.IsEnd)
    Diags.warn(Warning::Dialect, Result.At,
               "'" + Best->Name + "' is read as '" +
                   (Best->Kind == Data ? "data" : "kernels") + "'");
  // flang reads the rest of a 'declare'.
  if (Result.Kind == Declare || Result.IsEnd)
    return Result;

  std::optional<StringRef> Inside;
  if (on(Result.Kind) & on(Wait, Cache, Routine) && !parseParentheses(Inside))
    return std::nullopt;
  if (Result.Kind == Routine)
    Result.Subject = Inside.value_or("");
  if (Result.Kind == Wait) {
    Clause Queues{ClauseKind::Wait, "wait", Result.At};
    if (Inside && !parseWait(Queues, *Inside))
      return std::nullopt;
    add(Queues);
  }
  while (!(Rest = Rest.ltrim(" \t,")).empty())
    if (!parseClause())
      return std::nullopt;
  for (Clause &Each : HasNamedGroup ? ForNamed : ForAny) {
    erase_if(Result.Clauses,
             [&](const Clause &General) { return General.Kind == Each.Kind; });
    Result.Clauses.push_back(std::move(Each));
  }
  return validate() ? std::optional(Result) : std::nullopt;
}

} // namespace

StringRef spellingOf(Operator Kind) {
  return Operators[static_cast<int>(Kind)];
}

std::optional<Directive> parseDirective(StringRef Line, Locator Locate,
                                        Diagnostics &Diags) {
  return Parser(Line, Locate, Diags).parse();
}

} // namespace offloadcc::fortran

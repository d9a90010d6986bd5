// Reads PTX text. ptxas judges whether it is well formed; this only decodes it.
#include "simt/Ptx.h"
#include <algorithm>
#include <bit>
#include <cstring>
#include <fmt/format.h>
#include <utility>

namespace simt {

const Function *Module::find(std::string_view Name) const {
  auto Found = std::ranges::find(Functions, Name, &Function::Name);
  return Found == Functions.end() ? nullptr : &*Found;
}

const Function *Module::at(Word Address) const {
  for (const Function &F : Functions)
    if (reinterpret_cast<Word>(&F) == Address)
      return &F;
  return nullptr;
}

namespace {

class Lexer {
public:
  explicit Lexer(std::string_view Text) : Rest(Text) { take(); }

  std::string_view peek() const { return Next; }
  unsigned line() const { return Line; }

  std::string_view take() {
    skipSpace();
    std::size_t Length =
        std::ranges::find_if_not(Rest, isInWord) - Rest.begin();
    if (Rest.starts_with('"'))
      Length = Rest.find('"', 1) + 1;
    std::string_view Taken = Next;
    Next = Rest.substr(0, std::max<std::size_t>(Length, 1));
    Rest.remove_prefix(Next.size());
    return Taken;
  }
  bool accept(std::string_view Token) {
    return Next == Token && !take().empty();
  }
  void expect(std::string_view Token) {
    if (!accept(Token))
      throw Fault(fmt::format("expected '{}' before '{}'", Token, Next));
  }
  void skipPast(std::string_view Token) {
    while (!Next.empty() && take() != Token) {
    }
  }

private:
  static bool isInWord(unsigned char C) {
    return std::isalnum(C) || std::string_view("_$%.").find(C) < 4;
  }
  void skipSpace() {
    while (!Rest.empty()) {
      if (Rest.starts_with("//"))
        Rest.remove_prefix(std::min(Rest.find('\n'), Rest.size()));
      else if (std::isspace(static_cast<unsigned char>(Rest[0])))
        Line += Rest[0] == '\n', Rest.remove_prefix(1);
      else
        return;
    }
  }

  std::string_view Rest, Next;
  unsigned Line = 1;
};

struct Declaration {
  std::string_view Name;
  Word ElementSize = 0, Size = 0, Alignment = 1;
};

struct Symbol {
  Operand Value;
  Word Size = 0;
};

class Parser {
public:
  Parser(std::string_view Text, Memory &Device, Module &Result)
      : In(Text), Device(Device), Result(Result) {}

  void module();
  unsigned line() const { return In.line(); }

private:
  Word number();
  Declaration declaration();
  void global();
  Word initialValue();
  void shared();
  void function(bool IsKernel);
  std::vector<Slot> parameters();
  Slot local();
  void registers();
  void block();
  void labelled(std::string_view Label);
  void instruction(std::string_view Mnemonic, Operand Guard);
  void call(Instruction &I);
  std::vector<Slot> slots();
  Operand operand();
  Symbol lookUp(std::string_view Name) const;
  void define(std::string_view Name, Symbol Meaning) {
    Scopes.back()[std::string(Name)] = Meaning;
  }

  Lexer In;
  Memory &Device;
  Module &Result;
  std::vector<std::map<std::string, Symbol, std::less<>>> Scopes{1};
  Function *Current = nullptr;
  std::map<std::string_view, Word> Labels;
  std::map<std::string_view, std::vector<std::string_view>> JumpTables;
  std::vector<std::pair<std::size_t, std::string_view>> Jumps;
};

Word place(Word &Used, const Declaration &D) {
  Word Offset = (Used + D.Alignment - 1) / D.Alignment * D.Alignment;
  Used = Offset + D.Size;
  return Offset;
}

void Parser::module() {
  while (!In.peek().empty()) {
    std::string_view Word = In.take();
    if (Word == ".version" || Word == ".target" || Word == ".address_size")
      In.take();
    else if (Word == ".global" || Word == ".const")
      global();
    else if (Word == ".shared")
      shared();
    else if (Word == ".func" || Word == ".entry")
      function(Word == ".entry");
    else if (Word != ".visible" && Word != ".extern" && Word != ".weak")
      throw Fault(fmt::format("unexpected '{}'", Word));
  }
}

Word Parser::number() {
  if (In.accept("-"))
    return -number();
  std::string Text(In.take());
  if (Text.empty() || !std::isdigit(Text[0]))
    throw Fault(fmt::format("expected a number before '{}'", Text));
  if (Text.size() > 2 && std::strchr("fFdD", Text[1]))
    return std::stoull(Text.substr(2), nullptr, 16);
  return std::stoull(Text, nullptr, 0);
}

Declaration Parser::declaration() {
  Declaration D;
  while (In.peek().starts_with('.')) {
    std::string_view Word = In.take();
    if (Word == ".align")
      D.Alignment = number();
    else if (Word.size() > 2 && std::isdigit(Word[2]))
      D.ElementSize = std::stoi(std::string(Word.substr(2))) / 8;
  }
  D.Name = In.take();
  D.Alignment = std::max(D.Alignment, D.ElementSize);
  D.Size = D.ElementSize;
  if (In.accept("[")) {
    D.Size *= number();
    In.expect("]");
  }
  return D;
}

void Parser::global() {
  Declaration D = declaration();
  Word Address = Device.allocate(D.Size);
  unsigned char *Bytes = Device.find(Address, D.Size);
  if (!Bytes)
    throw Fault(fmt::format("no room for '{}'", D.Name));
  std::memset(Bytes, 0, D.Size);
  Result.Globals[std::string(D.Name)] = {Address, D.Size};
  define(D.Name, {{Operand::Constant, 0, Address}});
  if (In.accept("=")) {
    In.accept("{");
    do {
      Word Value = initialValue();
      std::memcpy(Bytes, &Value, D.ElementSize);
      Bytes += D.ElementSize;
    } while (In.accept(","));
    In.accept("}");
  }
  In.expect(";");
}

Word Parser::initialValue() {
  Word Value;
  if (In.accept("generic")) {
    In.expect("(");
    Value = operand().Offset;
    In.expect(")");
  } else {
    Value = operand().Offset;
  }
  // A mask picks one byte of an address.
  if (In.accept("(")) {
    Value = (initialValue() & Value) >> std::countr_zero(Value);
    In.expect(")");
  }
  return In.accept("+") ? Value + number() : Value;
}

void Parser::shared() {
  Declaration D = declaration();
  define(D.Name, {{Operand::Constant, 0, place(Result.SharedSize, D)}});
  In.expect(";");
}

void Parser::function(bool IsKernel) {
  Function Parsed;
  Current = &Parsed;
  Scopes.emplace_back();
  Parsed.IsKernel = IsKernel;
  Parsed.Results = parameters();
  Parsed.Name = In.take();
  Parsed.Parameters = parameters();

  auto Known =
      std::ranges::find(Result.Functions, Parsed.Name, &Function::Name);
  Function &Home = Known == Result.Functions.end()
                       ? Result.Functions.emplace_back()
                       : *Known;
  Scopes[0][Parsed.Name] = {
      {Operand::Constant, 0, reinterpret_cast<Word>(&Home)}};

  while (In.peek() != "{" && In.peek() != ";" && !In.peek().empty())
    In.take();
  if (In.accept("{")) {
    Parsed.IsDefined = true;
    block();
    decode("trap", Parsed.Code.emplace_back());
    for (auto [From, Label] : std::exchange(Jumps, {})) {
      bool IsTable = Parsed.Code[From].Op == Opcode::BranchIndexed;
      for (std::string_view To :
           IsTable ? JumpTables.at(Label) : std::vector{Label})
        Parsed.Code[From].Operands.push_back(
            {Operand::Constant, 0, Labels.at(To)});
    }
  } else {
    In.expect(";");
  }
  Parsed.FrameSize = (Parsed.FrameSize | 63) + 1;
  Home = std::move(Parsed);
  Scopes.pop_back();
  Current = nullptr;
}

std::vector<Slot> Parser::parameters() {
  std::vector<Slot> Slots;
  if (In.accept("("))
    for (; !In.accept(")"); In.accept(",")) {
      In.expect(".param");
      Slots.push_back(local());
    }
  return Slots;
}

Slot Parser::local() {
  Declaration D = declaration();
  Word Offset = place(Current->FrameSize, D);
  define(D.Name, {{Operand::Frame, 0, Offset}, D.Size});
  return {Offset, D.Size};
}

void Parser::registers() {
  In.take();
  do {
    std::string_view Name = In.take();
    if (In.accept("<")) {
      for (Word I = 0, Count = number(); I < Count; ++I)
        define(fmt::format("{}{}", Name, I),
               {{Operand::Register, Current->Registers++}});
      In.expect(">");
    } else {
      define(Name, {{Operand::Register, Current->Registers++}});
    }
  } while (In.accept(","));
  In.expect(";");
}

void Parser::block() {
  Scopes.emplace_back();
  while (!In.accept("}")) {
    std::string_view Word = In.take();
    if (Word == "{") {
      block();
    } else if (Word == ".reg") {
      registers();
    } else if (Word == ".local" || Word == ".param") {
      local();
      In.expect(";");
    } else if (Word == ".shared") {
      shared();
    } else if (Word == ".pragma") {
      In.skipPast(";");
    } else if (Word == "@") {
      Operand Guard = operand();
      instruction(In.take(), Guard);
    } else if (In.accept(":")) {
      labelled(Word);
    } else if (Word != ";") {
      instruction(Word, Instruction().Guard);
    }
  }
  Scopes.pop_back();
}

void Parser::labelled(std::string_view Label) {
  if (In.accept(".callprototype")) {
    In.skipPast(";");
  } else if (In.accept(".branchtargets")) {
    std::vector<std::string_view> Targets;
    for (; !In.accept(";"); In.accept(","))
      Targets.push_back(In.take());
    JumpTables[Label] = Targets;
  } else {
    Labels[Label] = Current->Code.size();
  }
}

void Parser::instruction(std::string_view Mnemonic, Operand Guard) {
  Instruction &I = Current->Code.emplace_back();
  I.Guard = Guard;
  I.Line = In.line();
  decode(Mnemonic, I);
  if (I.Op == Opcode::Call)
    return call(I);
  if (I.Op == Opcode::BranchIndexed) {
    I.Operands.push_back(operand());
    In.expect(",");
  }
  if (I.Op == Opcode::Branch || I.Op == Opcode::BranchIndexed)
    Jumps.emplace_back(Current->Code.size() - 1, In.take());
  if (Mnemonic.starts_with("red."))
    I.Operands.push_back({Operand::Register});
  for (bool IsFirst = true; !In.accept(";"); In.accept(","), IsFirst = false) {
    if (In.accept("{")) {
      for (; !In.accept("}"); In.accept(","))
        I.Operands.push_back(operand());
      if (IsFirst)
        I.FirstCount = I.Operands.size();
    } else {
      I.Operands.push_back(operand());
    }
  }
}

void Parser::call(Instruction &I) {
  if (In.peek() == "(") {
    I.Results = slots();
    In.expect(",");
  }
  I.Operands.push_back(operand());
  if (In.accept(","))
    I.Arguments = slots();
  In.skipPast(";");
}

std::vector<Slot> Parser::slots() {
  std::vector<Slot> Slots;
  for (In.expect("("); !In.accept(")"); In.accept(",")) {
    Symbol Found = lookUp(In.take());
    Slots.push_back({Found.Value.Offset, Found.Size});
  }
  return Slots;
}

Operand Parser::operand() {
  if (In.accept("[")) {
    Operand Address = operand();
    In.expect("]");
    return Address;
  }
  if (In.accept("!"))
    return {Operand::NegatedRegister, operand().Index};
  if (In.peek() == "-" || (!In.peek().empty() && std::isdigit(In.peek()[0])))
    return {Operand::Constant, 0, number()};
  Operand Value = lookUp(In.take()).Value;
  if (In.accept("+"))
    Value.Offset += number();
  return Value;
}

Symbol Parser::lookUp(std::string_view Name) const {
  for (auto Scope = Scopes.rbegin(); Scope != Scopes.rend(); ++Scope)
    if (auto Found = Scope->find(Name); Found != Scope->end())
      return Found->second;
  if (Name == "_")
    return {{Operand::Register}};
  std::uint32_t Index = 0;
  for (const char *Special : {"%tid", "%ntid", "%ctaid", "%nctaid"})
    for (char Axis : {'x', 'y', 'z'}) {
      if (Name == fmt::format("{}.{}", Special, Axis))
        return {{Operand::Special, Index}};
      ++Index;
    }
  if (Name == "%globaltimer")
    return {{Operand::Special, Index}};
  throw Fault(fmt::format("unknown name '{}'", Name));
}

} // namespace

void parse(std::string_view Text, Memory &Device, Module &Result) {
  Parser Reader(Text, Device, Result);
  try {
    Reader.module();
  } catch (const std::exception &Error) {
    throw Fault(fmt::format("line {}: {}", Reader.line(), Error.what()));
  }
}

} // namespace simt

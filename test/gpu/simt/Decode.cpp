// Mnemonics. One that is not known is refused, never guessed at.
#include "simt/Ptx.h"
#include <fmt/format.h>
#include <set>

namespace simt {

template <class Value> using Table = std::map<std::string_view, Value>;

static const Table<Opcode> Opcodes = {{"abs", Opcode::Abs},
                                      {"add", Opcode::Add},
                                      {"addc", Opcode::AddCarry},
                                      {"and", Opcode::And},
                                      {"atom", Opcode::Atom},
                                      {"bar", Opcode::Barrier},
                                      {"barrier", Opcode::Barrier},
                                      {"bfe", Opcode::Bfe},
                                      {"bfi", Opcode::Bfi},
                                      {"bfind", Opcode::Bfind},
                                      {"bra", Opcode::Branch},
                                      {"brev", Opcode::Brev},
                                      {"brx", Opcode::BranchIndexed},
                                      {"call", Opcode::Call},
                                      {"clz", Opcode::Clz},
                                      {"copysign", Opcode::CopySign},
                                      {"cos", Opcode::Cos},
                                      {"cvt", Opcode::Cvt},
                                      {"cvta", Opcode::Cvta},
                                      {"div", Opcode::Div},
                                      {"ex2", Opcode::Ex2},
                                      {"exit", Opcode::Exit},
                                      {"fence", Opcode::Fence},
                                      {"fma", Opcode::Fma},
                                      {"isspacep", Opcode::IsSpace},
                                      {"ld", Opcode::Load},
                                      {"lg2", Opcode::Lg2},
                                      {"mad", Opcode::Mad},
                                      {"madc", Opcode::MadCarry},
                                      {"max", Opcode::Max},
                                      {"membar", Opcode::Fence},
                                      {"min", Opcode::Min},
                                      {"mov", Opcode::Move},
                                      {"mul", Opcode::Mul},
                                      {"nanosleep", Opcode::Sleep},
                                      {"neg", Opcode::Neg},
                                      {"not", Opcode::Not},
                                      {"or", Opcode::Or},
                                      {"popc", Opcode::Popc},
                                      {"prmt", Opcode::Prmt},
                                      {"rcp", Opcode::Rcp},
                                      {"red", Opcode::Atom},
                                      {"rem", Opcode::Rem},
                                      {"ret", Opcode::Return},
                                      {"rsqrt", Opcode::Rsqrt},
                                      {"selp", Opcode::Selp},
                                      {"setp", Opcode::Setp},
                                      {"shf", Opcode::Shf},
                                      {"shfl", Opcode::Shuffle},
                                      {"shl", Opcode::Shl},
                                      {"shr", Opcode::Shr},
                                      {"sin", Opcode::Sin},
                                      {"sqrt", Opcode::Sqrt},
                                      {"st", Opcode::Store},
                                      {"sub", Opcode::Sub},
                                      {"subc", Opcode::SubCarry},
                                      {"tanh", Opcode::Tanh},
                                      {"trap", Opcode::Trap},
                                      {"xor", Opcode::Xor}};

static const Table<Suffix> Suffixes = {{"add", Suffix::Add},
                                       {"and", Suffix::And},
                                       {"cas", Suffix::Cas},
                                       {"dec", Suffix::Dec},
                                       {"exch", Suffix::Exch},
                                       {"inc", Suffix::Inc},
                                       {"max", Suffix::Max},
                                       {"min", Suffix::Min},
                                       {"or", Suffix::Or},
                                       {"xor", Suffix::Xor},
                                       {"eq", Suffix::Eq},
                                       {"ne", Suffix::Ne},
                                       {"lt", Suffix::Lt},
                                       {"le", Suffix::Le},
                                       {"gt", Suffix::Gt},
                                       {"ge", Suffix::Ge},
                                       {"equ", Suffix::Equ},
                                       {"neu", Suffix::Neu},
                                       {"ltu", Suffix::Ltu},
                                       {"leu", Suffix::Leu},
                                       {"gtu", Suffix::Gtu},
                                       {"geu", Suffix::Geu},
                                       {"num", Suffix::Num},
                                       {"nan", Suffix::Nan},
                                       {"ls", Suffix::Ls},
                                       {"hs", Suffix::Hs},
                                       {"lo", Suffix::Lo},
                                       {"hi", Suffix::Hi},
                                       {"wide", Suffix::Wide},
                                       {"cc", Suffix::Carry},
                                       {"l", Suffix::Left},
                                       {"clamp", Suffix::Clamp},
                                       {"shiftamt", Suffix::ShiftAmount},
                                       {"to", Suffix::To},
                                       {"ftz", Suffix::Flush},
                                       {"sat", Suffix::Saturate},
                                       {"NaN", Suffix::KeepNan},
                                       {"rz", Suffix::Rz},
                                       {"rm", Suffix::Rm},
                                       {"rp", Suffix::Rp},
                                       {"rni", Suffix::Rni},
                                       {"rzi", Suffix::Rzi},
                                       {"rmi", Suffix::Rmi},
                                       {"rpi", Suffix::Rpi},
                                       {"down", Suffix::Down},
                                       {"idx", Suffix::Index}};

static const Table<Space> Spaces = {{"global", Space::Global},
                                    {"const", Space::Global},
                                    {"shared", Space::Shared},
                                    {"local", Space::Local},
                                    {"param", Space::Local}};

static const Table<Type> Types = {
    {"pred", {Type::Bits, 1}},     {"b8", {Type::Bits, 8}},
    {"b16", {Type::Bits, 16}},     {"b32", {Type::Bits, 32}},
    {"b64", {Type::Bits, 64}},     {"u8", {Type::Unsigned, 8}},
    {"u16", {Type::Unsigned, 16}}, {"u32", {Type::Unsigned, 32}},
    {"u64", {Type::Unsigned, 64}}, {"s8", {Type::Signed, 8}},
    {"s16", {Type::Signed, 16}},   {"s32", {Type::Signed, 32}},
    {"s64", {Type::Signed, 64}},   {"f32", {Type::Float, 32}},
    {"f64", {Type::Float, 64}}};

// Defaults, hints, and orderings that one instruction at a time satisfies.
static const std::set<std::string_view> Ignored = {
    "acq_rel", "acquire", "approx",  "cta",     "full",     "gl",  "gpu",
    "nc",      "r",       "relaxed", "release", "rn",       "sc",  "sync",
    "sys",     "uni",     "v2",      "v4",      "volatile", "wrap"};

static std::string_view takePart(std::string_view &Rest) {
  std::string_view Part = Rest.substr(0, Rest.find('.'));
  Rest.remove_prefix(std::min(Part.size() + 1, Rest.size()));
  return Part;
}

void decode(std::string_view Mnemonic, Instruction &Result) {
  auto Unknown = [&] {
    return Fault(fmt::format("unknown instruction '{}'", Mnemonic));
  };
  std::string_view Rest = Mnemonic;
  auto Op = Opcodes.find(takePart(Rest));
  if (Op == Opcodes.end())
    throw Unknown();
  Result.Op = Op->second;
  while (!Rest.empty()) {
    std::string_view Part = takePart(Rest);
    if (auto Found = Types.find(Part); Found != Types.end()) {
      Result.Source = Found->second;
      if (!Result.Result.Width)
        Result.Result = Found->second;
    } else if (Spaces.contains(Part)) {
      Result.In = Spaces.at(Part);
    } else if (Suffixes.contains(Part)) {
      Result.Suffixes |= Word(1) << unsigned(Suffixes.at(Part));
    } else if (!Ignored.contains(Part)) {
      throw Unknown();
    }
  }
}

} // namespace simt

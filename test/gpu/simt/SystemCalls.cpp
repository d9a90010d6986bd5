// The four functions that the driver gives to device code.
#include "simt/Thread.h"
#include <bit>
#include <fmt/format.h>
#include <regex>

namespace simt {

template <class Value>
static std::string print(const std::string &Format, Value V) {
  std::string Text(std::snprintf(nullptr, 0, Format.c_str(), V), ' ');
  std::snprintf(Text.data(), Text.size() + 1, Format.c_str(), V);
  return Text;
}

// Takes only what the CUDA programming guide lists for printf.
static Word printFormatted(Thread &Caller, Machine &Gpu, Word FormatAt,
                           Word Values) {
  static const std::regex Conversion(
      R"(%[-+ #0]*(\*|\d*)(\.\d*)?(h|l|ll)?([%cdiouxXpeEfgGaAs]))");
  unsigned Count = 0;
  auto Next = [&](unsigned Size) {
    if (++Count > 32)
      throw Fault("printf has more than 32 arguments");
    Values = (Values + Size - 1) / Size * Size + Size;
    return Caller.load(Values - Size, Size);
  };
  std::string Format = Caller.loadString(FormatAt);
  for (auto At = Format.cbegin(); At != Format.cend();) {
    if (*At != '%') {
      Gpu.Output += *At++;
      continue;
    }
    std::smatch Match;
    if (!std::regex_search(At, Format.cend(), Match, Conversion,
                           std::regex_constants::match_continuous))
      throw Fault(fmt::format("printf cannot take \"{}\"", Format));
    At += Match.length();
    std::string Part = Match.str();
    if (Match[1] == "*")
      Part.replace(Part.find('*'), 1, std::to_string(int(Next(4))));
    char Kind = Part.back();
    if (Kind == '%')
      Gpu.Output += '%';
    else if (Kind == 's')
      Gpu.Output += print(Part, Caller.loadString(Next(8)).c_str());
    else if (std::string_view("eEfgGaA").find(Kind) != std::string_view::npos)
      Gpu.Output += print(Part, std::bit_cast<double>(Next(8)));
    else if (Kind == 'p' || Match[3].str().starts_with('l'))
      Gpu.Output += print(Part, Next(8));
    else
      Gpu.Output += print(Part, unsigned(Next(4)));
  }
  return Count;
}

static Word allocate(Machine &Gpu, Word Size) {
  if (Size > Gpu.HeapLimit - Gpu.HeapUsed)
    return 0;
  // The heap aligns to 16 bytes and no more.
  Word Address = Gpu.Global.allocate(Size + 16) + 16;
  if (Address == 16)
    throw Fault("the simulator cannot map so many blocks");
  Gpu.Heap[Address] = Size;
  Gpu.HeapUsed += Size;
  return Address;
}

static void release(Machine &Gpu, Word Address) {
  if (!Address)
    return;
  auto Block = Gpu.Heap.extract(Address);
  if (!Block)
    throw Fault("free of a block that malloc did not give");
  Gpu.HeapUsed -= Block.mapped();
  Gpu.Global.release(Address - 16);
}

bool isSystemCall(std::string_view Name) {
  return Name == "vprintf" || Name == "malloc" || Name == "free" ||
         Name == "__assertfail";
}

Word systemCall(std::string_view Name, std::span<const Word> Arguments,
                Thread &Caller, Machine &Gpu) {
  if (Name == "vprintf")
    return printFormatted(Caller, Gpu, Arguments[0], Arguments[1]);
  if (Name == "malloc")
    return allocate(Gpu, Arguments[0]);
  if (Name == "__assertfail")
    throw FailedAssertion(fmt::format(
        "{}:{}: {}: Assertion `{}` failed.", Caller.loadString(Arguments[1]),
        Arguments[2], Caller.loadString(Arguments[3]),
        Caller.loadString(Arguments[0])));
  release(Gpu, Arguments[0]);
  return 0;
}

} // namespace simt

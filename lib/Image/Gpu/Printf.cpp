// Output. The driver's vprintf takes the values in a struct, knows fewer
// conversions than C's, and has only the standard output.
#include "Steps.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offloadcc::image::gpu {
namespace {

constexpr size_t MaxValues = 32;

/// \p Format in the driver's terms, if they can say it.
std::optional<std::string> translateFormat(StringRef Format) {
  static const Regex Conversion(
      R"(^(%[-+ #0]*(\*|[0-9]*)(\.[0-9]*)?)(h|ll|[lzjt])?([%cdiouxXpeEfgGaAs]))");
  std::string Result;
  for (size_t At; (At = Format.find('%')) != StringRef::npos;) {
    SmallVector<StringRef, 6> Parts;
    if (!Conversion.match(Format.substr(At), &Parts))
      return std::nullopt;
    StringRef Size = Parts[4].empty() || Parts[4] == "h" ? Parts[4] : "ll";
    if (!StringRef("diouxX").contains(Parts[5])) {
      if (!Size.empty() && StringRef("cs").contains(Parts[5]))
        return std::nullopt;
      Size = "";
    }
    Result += (Format.take_front(At) + Parts[1] + Size + Parts[5]).str();
    Format = Format.substr(At + Parts[0].size());
  }
  return Result + Format.str();
}

bool isStandardStream(const Value *File) {
  const auto *Read = dyn_cast<LoadInst>(File);
  const auto *Global =
      Read ? dyn_cast<GlobalVariable>(Read->getPointerOperand()) : nullptr;
  return Global &&
         (Global->getName() == "stdout" || Global->getName() == "stderr");
}

void print(CallInst &Call, Value *Format, ArrayRef<Value *> Values) {
  IRBuilder<> Builder(&Call);
  if (StringRef Text; getConstantStringInfo(Format, Text)) {
    std::optional<std::string> Translated = translateFormat(Text);
    if (!Translated)
      return;
    if (*Translated != Text)
      Format = Builder.CreateGlobalString(*Translated);
  }
  if (Values.size() > MaxValues)
    return;

  Value *Packed = ConstantPointerNull::get(Builder.getPtrTy());
  if (!Values.empty()) {
    auto *Layout = StructType::get(Call.getContext(),
                                   to_vector(map_range(Values, [](Value *Each) {
                                     return Each->getType();
                                   })));
    AllocaInst *Room = IRBuilder<>(&Call.getFunction()->getEntryBlock().front())
                           .CreateAlloca(Layout);
    Room->setAlignment(Align(8));
    for (auto [Index, Each] : enumerate(Values))
      Builder.CreateStore(Each, Builder.CreateStructGEP(Layout, Room, Index));
    Packed = Room;
  }
  Builder.CreateCall(Call.getModule()->getOrInsertFunction(
                         (SystemPrefix + "vprintf").str(), Builder.getInt32Ty(),
                         Builder.getPtrTy(), Builder.getPtrTy()),
                     {Format, Packed});
  Call.eraseFromParent();
}

void lower(CallInst &Call) {
  StringRef Name = calleeName(Call);
  SmallVector<Value *> Args(Call.args());
  auto Text = [&](StringRef Format) {
    return IRBuilder<>(&Call).CreateGlobalString(Format);
  };
  // _FORTIFY_SOURCE's forms have a flag before the format.
  size_t Flags = Name.consume_back("_chk") && Name.consume_front("__");
  if (Name == "printf" && Args.size() > Flags)
    print(Call, Args[Flags], ArrayRef(Args).drop_front(Flags + 1));
  else if (Name == "fprintf" && Args.size() > Flags + 1 &&
           isStandardStream(Args[0]))
    print(Call, Args[Flags + 1], ArrayRef(Args).drop_front(Flags + 2));
  else if (Name == "puts" || Name == "putchar")
    print(Call, Text(Name == "puts" ? "%s\n" : "%c"), Args);
  else if (is_contained({"fputs", "fputc", "putc"}, Name) && Args.size() == 2 &&
           isStandardStream(Args[1]))
    print(Call, Text(Name == "fputs" ? "%s" : "%c"), Args[0]);
  else if (Name == "fflush")
    Call.eraseFromParent();
}

} // namespace

// vprintf does not return the number of characters.
void lowerPrintf(Module &M) {
  for (CallInst *Call : callsStartingWith(M, ""))
    if (Call->use_empty())
      lower(*Call);
}

} // namespace offloadcc::image::gpu

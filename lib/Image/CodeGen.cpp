#include "CodeGen.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace offloadcc::image {

std::string toBitcode(const Module &M) {
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  WriteBitcodeToFile(M, Out);
  return Bytes;
}

Constant *makeArray(ArrayRef<Constant *> Elements) {
  assert(!Elements.empty() && "the first element gives the type");
  return ConstantArray::get(
      ArrayType::get(Elements.front()->getType(), Elements.size()), Elements);
}

GlobalVariable *addPrivateConstant(Module &M, Constant *Value, StringRef Name) {
  return new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, Value, Name);
}

ErrorLog::ErrorLog(LLVMContext &Context) : Context(Context) {
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *Text) {
        if (Info->getSeverity() != DS_Error)
          return;
        raw_string_ostream Out(*static_cast<std::string *>(Text));
        DiagnosticPrinterRawOStream Printer(Out);
        Info->print(Printer);
        Out << '\n';
      },
      &Text);
}

ErrorLog::~ErrorLog() { Context.setDiagnosticHandlerCallBack(nullptr); }

Error ErrorLog::take() {
  if (Text.empty())
    return Error::success();
  return createStringError("in device code: " +
                           StringRef(std::exchange(Text, {})).rtrim());
}

std::unique_ptr<TargetMachine> createHostMachine(const Module &M,
                                                 unsigned OptLevel) {
  Triple Host("x86_64-pc-linux-gnu");
  std::string Why;
  const Target *X86 = TargetRegistry::lookupTarget(Host, Why);
  if (!X86)
    reportFatalInternalError(Twine(Why));
  TargetOptions Opts;
  Opts.UseInitArray = true;
  Opts.DebuggerTuning = DebuggerKind::GDB;
  std::unique_ptr<TargetMachine> Machine(X86->createTargetMachine(
      Host, "x86-64", "", Opts, Reloc::PIC_, M.getCodeModel(),
      *CodeGenOpt::getLevel(OptLevel)));
  if (std::optional<uint64_t> Bytes = M.getLargeDataThreshold())
    Machine->setLargeDataThreshold(*Bytes);
  return Machine;
}

Expected<std::string> emitObject(Module &M, TargetMachine &Machine) {
  ErrorLog Errors(M.getContext());
  SmallString<0> Bytes;
  raw_svector_ostream Out(Bytes);
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(M.getTargetTriple()));
  Machine.addPassesToEmitFile(Passes, Out, nullptr,
                              CodeGenFileType::ObjectFile);
  Passes.run(M);
  if (Error Failure = Errors.take())
    return Failure;
  return std::string(Bytes);
}

} // namespace offloadcc::image

#include "PrecompiledHeader.h"
#include "ClangRun.h"
#include "offloadcc/Support/Files.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;

namespace offloadcc::driver {
namespace {

constexpr llvm::StringLiteral StubStart = "offloadcc header stub 1\n";

std::optional<std::string> headerOfStub(const std::string &Path) {
  auto File = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!File || !(*File)->getBuffer().starts_with(StubStart))
    return std::nullopt;
  return (*File)->getBuffer().substr(StubStart.size()).str();
}

} // namespace

llvm::Error writeHeaderStub(const CompilerInvocation &Invocation) {
  const FrontendOptions &Files = Invocation.getFrontendOpts();
  SmallString<128> Header(Files.Inputs.front().getFile());
  if (std::error_code Failure = llvm::sys::fs::make_absolute(Header))
    return llvm::createFileError(Header, Failure);
  return writeFile(Files.OutputFile, (StubStart + Header).str());
}

bool usesHeaderStub(const CompilerInvocation &Invocation) {
  const std::string &Path = Invocation.getPreprocessorOpts().ImplicitPCHInclude;
  return !Path.empty() && headerOfStub(Path);
}

void includeHeaderAsText(CompilerInvocation &Invocation) {
  PreprocessorOptions &Opts = Invocation.getPreprocessorOpts();
  if (Opts.ImplicitPCHInclude.empty())
    return;
  std::optional<std::string> Header = headerOfStub(Opts.ImplicitPCHInclude);
  if (!Header) {
    std::unique_ptr<CompilerInstance> Reader =
        createClangRun(Invocation, llvm::nulls());
    Reader->createFileManager();
    Header = ASTReader::getOriginalSourceFile(
        Opts.ImplicitPCHInclude, Reader->getFileManager(),
        Reader->getPCHContainerReader(), Reader->getDiagnostics());
  }
  if (Header->empty())
    return;
  Opts.ImplicitPCHInclude.clear();
  if (llvm::none_of(Opts.Includes, [&](const std::string &Included) {
        return llvm::sys::fs::equivalent(Included, *Header);
      }))
    Opts.Includes.insert(Opts.Includes.begin(), *Header);
}

} // namespace offloadcc::driver

// A LEO buffer lies as the host's does within a page, or as `align` says.
// OpenMP promises nothing, so a program that relies on it allocates its own
// buffers. They count their own references, and so all of the program's must be
// such.
#include "ClangFaults.h"
#include "Helpers.h"
#include "Steps.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/Builtins.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

constexpr llvm::StringLiteral Helpers =
    R"(/* OpenMP does not align the device's copy of a buffer, so these allocate it. */
struct device_buffer {
  struct device_buffer *next;
  const char *host;
  char *block;
  size_t bytes, references;
  int device;
};
__attribute__((weak)) struct device_buffer *device_buffers;

static inline struct device_buffer **device_find_buffer(const void *host,
                                                        int device) {
  struct device_buffer **link = &device_buffers;
  while (*link && ((*link)->device != device ||
                   (size_t)host - (size_t)(*link)->host >= (*link)->bytes))
    link = &(*link)->next;
  return link;
}

static inline void device_alloc_aligned(const void *host, size_t bytes,
                                        size_t align, int clears, int device) {
  char *start = (char *)host;
  size_t period = align > 256 ? align : 256;
  size_t phase = align && (size_t)host % align ? 0 : (size_t)host % period;
#pragma omp critical(device_buffers)
  {
    struct device_buffer *buffer = *device_find_buffer(host, device);
    if (buffer) {
      ++buffer->references;
    } else if (!host || !bytes || omp_target_is_present(host, device)) {
#pragma omp target enter data device(device) if(host) map(alloc: start[0:bytes])
    } else {
      char *block = (char *)omp_target_alloc(bytes + period, device);
      struct device_buffer fresh = {device_buffers, start, block, bytes, 1, device};
      buffer = (struct device_buffer *)malloc(sizeof fresh);
      if (!buffer || !block ||
          omp_target_associate_ptr(host, block, bytes,
                                   (phase - (size_t)block) % period, device))
        abort();
      *(device_buffers = buffer) = fresh;
      if (clears) {
#pragma omp target device(device) is_device_ptr(block)
        __builtin_memset(block, 0, bytes + period);
      }
    }
  }
}

static inline void device_free_aligned(const void *host, int device) {
  char *start = (char *)host;
#pragma omp critical(device_buffers)
  {
    struct device_buffer **link = device_find_buffer(host, device), *old = *link;
    if (!old) {
#pragma omp target exit data device(device) map(release: start[0:0])
    } else if (!--old->references) {
      *link = old->next;
      omp_target_disassociate_ptr(old->host, device);
      omp_target_free(old->block, device);
      free(old);
    }
  }
})";

/// As `omp simd aligned(p)` and the cast in `_mm256_load_ps` do.
bool promisesAlignment(const Program &P, const Stmt *S) {
  if (const auto *Loop = dyn_cast<OMPExecutableDirective>(S))
    return Loop->hasClausesOfKind<OMPAlignedClause>();
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return Call->getBuiltinCallee() == Builtin::BI__builtin_assume_aligned;
  const auto *Cast = dyn_cast<CastExpr>(S);
  return Cast &&
         (Cast->getCastKind() == CK_LValueBitCast ||
          (Cast->getCastKind() == CK_BitCast &&
           Cast->getType()->isPointerType())) &&
         hasWideElements(P, Cast->getType());
}

bool reliesOnAlignment(const Unit &U, const Stmt *Code) {
  auto Promises = [&](const Stmt *Part) {
    return llvm::any_of(statementsIn(U.P, Part), [&](const Stmt *S) {
      return promisesAlignment(U.P, S);
    });
  };
  bool Found = Promises(Code);
  forEachCallee(U.P, collectUses(U.P, Code), [&](const FunctionDecl &Callee) {
    Found |= Callee.hasBody() && Promises(Callee.getBody());
    return Callee.hasBody();
  });
  return Found;
}

bool looksAtAddresses(const Program &P, const Stmt *Code) {
  return llvm::any_of(statementsIn(P, Code), [](const Stmt *S) {
    const auto *Cast = dyn_cast<CastExpr>(S);
    return Cast && Cast->getCastKind() == CK_PointerToIntegral;
  });
}

} // namespace

void learnOfAlignment(Unit &U) {
  bool Relies = false;
  for (const Construct &D : U.P.Constructs) {
    if (!D.isLEO())
      continue;
    Relies |= D.Body && reliesOnAlignment(U, D.Body);
    for (const Listing &Item : listingsOf(D))
      Relies |=
          (Item.base()->getType()->isPointerType() &&
           hasWideElements(U.P, Item.base()->getType())) ||
          (D.Body && Item.By->With.Align && looksAtAddresses(U.P, D.Body));
  }
  for (const FunctionDecl *Function : U.Functions)
    Relies |= Function->doesThisDeclarationHaveABody() && Function->getBody() &&
              !Function->isDependentContext() &&
              U.knows(Fact::RunsOnDevice, Function) &&
              reliesOnAlignment(U, Function->getBody());
  if (Relies)
    U.learn(Fact::ReliesOnAlignment);
}

Line allocate(Steps &S, const Allocation &Wanted) {
  const auto &[Buffer, Condition, Align, Clears] = Wanted;
  std::string Test = Rewrite::both(S.Test, Condition);
  if (S.U.knows(Fact::ReliesOnAlignment)) {
    S.Out.addHelper("device_alloc_aligned", Helpers);
    auto [Address, Bytes] = bytesOf(Buffer.Base, Buffer.str());
    return callOnDevice(
        "device_alloc_aligned",
        fmt::format("{}, {}, {}, {:d}", Address, Bytes,
                    Align.empty() ? "__alignof__(*" + Buffer.Base + ')' : Align,
                    Clears),
        Test, S.DeviceNumber);
  }
  if (Clears)
    return callHelper(S.Out, Helper::CreateZeroed, Buffer, Test,
                      S.DeviceNumber);
  Pragma Enter = S.start("target enter data", Condition);
  Enter.list("map(alloc: ", Buffer.str());
  return Enter;
}

Line release(Steps &S, const Allocation &Old) {
  if (S.U.knows(Fact::ReliesOnAlignment)) {
    S.Out.addHelper("device_alloc_aligned", Helpers);
    return callOnDevice("device_free_aligned",
                        bytesOf(Old.Buffer.Base, Old.Buffer.str()).Address,
                        Rewrite::both(S.Test, Old.Condition), S.DeviceNumber);
  }
  Pragma Exit = S.start("target exit data", Old.Condition);
  Exit.list("map(release: ", Old.Buffer.str());
  return Exit;
}

void checkAlignedVariables(Steps &S) {
  if (!S.U.knows(Fact::ReliesOnAlignment))
    return;
  for (const Use &Named : S.Used.Variables) {
    const VarDecl *Variable = Named.Variable;
    if (S.Used.Declared.contains(Variable) ||
        objectType(Variable)->isScalarType() ||
        (S.U.knows(Fact::Declared, Variable) && !needsLink(S.U, Variable)))
      continue;
    if (Variable->getMaxAlignment() > KeptAlignment * CHAR_BIT ||
        hasWideElements(S.P, objectType(Variable)) ||
        llvm::any_of(listingsOf(S.D, Variable), [](const Listing &Item) {
          return Item.By->With.Align && Item.By->With.Extent.empty();
        }))
      S.Out.decline(fmt::format("the program relies on alignment, and OpenMP "
                                "cannot align the device's '{}'",
                                Variable->getNameAsString()),
                    "give the region a pointer to it, with 'length'");
  }
}

} // namespace offloadcc::migrate

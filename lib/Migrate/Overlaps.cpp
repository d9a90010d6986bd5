#include "Overlaps.h"
#include "Helpers.h"
#include "Origins.h"
#include "offloadcc/Directive/Listings.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

constexpr llvm::StringLiteral Helpers =
    R"(/* One directive cannot map two sections that overlap, so these map their
   union around it. */
struct device_section {
  const void *start;
  size_t bytes;
  int comes_back;
  char *joined_start;
  size_t joined_bytes;
};

static inline void device_enter_overlaps(struct device_section *all, int count,
                                         int device) {
  for (int one = 0; one < count; ++one) {
    char *start = (char *)all[one].start, *end = start + all[one].bytes;
    int overlaps = 0;
    for (int step = 0; step < count * count; ++step) {
      char *first = (char *)all[step % count].start;
      char *last = first + all[step % count].bytes;
      if (step % count == one || first == last || start == end ||
          last <= start || end <= first)
        continue;
      start = first < start ? first : start;
      end = last > end ? last : end;
      overlaps = 1;
    }
    all[one].joined_start = start;
    all[one].joined_bytes = overlaps ? end - start : 0;
    all[one].comes_back &= overlaps && !omp_target_is_present(start, device);
  }
  for (int one = 0; one < count; ++one) {
    char *start = all[one].joined_start;
    size_t bytes = all[one].joined_bytes;
#pragma omp target enter data device(device) if(bytes) map(to: start[0:bytes])
  }
}

static inline void device_exit_overlaps(struct device_section *all, int count,
                                        int device) {
  for (int one = 0; one < count; ++one) {
    char *start = (char *)all[one].start;
    size_t bytes = all[one].comes_back ? all[one].bytes : 0;
#pragma omp target update device(device) if(bytes) from(start[0:bytes])
    start = all[one].joined_start;
    bytes = all[one].joined_bytes;
#pragma omp target exit data device(device) if(bytes) map(release: start[0:bytes])
  }
})";

/// What \p D lists, and what its region names that no outer clause covers.
std::vector<const Expr *> namesIn(const Program &P, const Construct &D) {
  std::vector<const Expr *> All;
  auto Add = [&](const Expr *Data) {
    if (llvm::none_of(All, [&](const Expr *Known) {
          return isSameExpression(Known, Data);
        }))
      All.push_back(Data);
  };
  for (const Listing &Item : listingsOf(D))
    if (D.isLEO() || Item.By->allocates())
      Add(Item.base());
  const Uses &Used = collectUses(P, D.isCompute() ? D.Body : nullptr);
  for (const Use &U : llvm::concat<const Use>(Used.Variables, Used.Members))
    if (U.Where && U.How != Effect::Unevaluated && rootOf(U.Where) &&
        !Used.Declared.contains(variableOf(rootOf(U.Where))) &&
        !clauseCovering(P, D, U.Where))
      Add(U.Where);
  return All;
}

/// Data that the directive may give a mapping of its own.
struct Mapped {
  const Expr *Name;
  /// Its initialiser as a `device_section`.
  std::string Text;
};

std::vector<Mapped> mappedBy(const Rewrite &Out, const Construct &D,
                             const Maps &Data) {
  auto ListsPartOf = [&](const Expr *Object) {
    return llvm::any_of(listingsInForce(Out.P, D), [&](const Listing &Item) {
      return variableOf(rootOf(Item.base())) == variableOf(Object);
    });
  };
  std::vector<Mapped> All;
  for (const Expr *Named : namesIn(Out.P, D)) {
    std::string Name = Out.operand(Named);
    auto Add = [&](const std::string &Item, bool ComesBack) {
      auto [Address, Bytes] = bytesOf(Name, Item);
      All.push_back(
          {Named, fmt::format("{{{}, {}, {:d}}}", Address, Bytes, ComesBack)});
    };
    if (Out.U.isDeclareTarget(variableOf(Named)) &&
        !Named->getType()->isPointerType())
      continue;
    for (const Maps::Entry &Each : Data.entries())
      if (Each.Item == Name || (StringRef(Each.Item).starts_with(Name + '[') &&
                                !StringRef(Each.Item).ends_with(":0]")))
        Add(Each.Item, Each.From);
    // OpenMP maps an array or an object by default.
    if (variableOf(Named) &&
        (Named->getType()->isConstantArrayType() ||
         Named->getType()->isRecordType()) &&
        !ListsPartOf(Named) && !Data.has(Name) && !Data.hasSectionOf(Name))
      Add(Name, !Named->getType().isConstant(Out.P.Context));
  }
  return All;
}

} // namespace

bool mapOverlaps(Rewrite &Out, const Construct &D, const Maps &Data,
                 const std::string &Test, const std::string &Device,
                 Replacement &New) {
  const Program &P = Out.P;
  std::vector<Mapped> All = mappedBy(Out, D, Data);
  std::vector<std::string> Sections;
  for (const Mapped &One : All) {
    if (llvm::none_of(All, [&](const Mapped &Other) {
          return One.Name != Other.Name &&
                 mayOverlap(Out.U, One.Name, Other.Name);
        }))
      continue;
    // What an outer construct has mapped, this one only finds.
    if (D.Parent && declarationOf(One.Name) &&
        llvm::any_of(sourcesOf(Out.U, declarationOf(One.Name)),
                     [&](const ValueDecl *Source) {
                       const auto *Array = dyn_cast<VarDecl>(Source);
                       return Array && clauseCovering(P, *D.Parent, Array);
                     }))
      continue;
    Sections.push_back(One.Text);
    for (const Listing &Item : listingsOf(D, One.Name)) {
      Out.requireStable(Item.By->With.Length.Value, nullptr);
      for (const Dimension &Each : Item.Ref->Dimensions)
        for (Operand Bound : {Each.Start, Each.Length})
          Out.requireStable(Bound.Value, nullptr);
    }
  }
  if (Sections.size() < 2)
    return false;
  for (ClauseKind Kind : {ClauseKind::If, ClauseKind::Self, ClauseKind::Target})
    Out.requireStable(D.argument(Kind), D.Body);
  Out.addHelper("device_enter_overlaps", Helpers);
  std::string Name = Out.unusedName("sections");
  std::string Arguments = fmt::format("{}, {}", Name, Sections.size());
  Out.declare(fmt::format("struct device_section {}[] = {{", Name));
  for (const std::string &Section : Sections)
    Out.declare(Section + ',');
  Out.declare("};");
  New.Before.emplace_back(
      callOnDevice("device_enter_overlaps", Arguments, Test, Device));
  New.After.insert(New.After.begin(), callOnDevice("device_exit_overlaps",
                                                   Arguments, Test, Device));
  return true;
}

} // namespace offloadcc::migrate

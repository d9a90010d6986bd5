// Describes for the runtime the data of an OpenACC region that no clause lists,
// and what each kernel reaches.
#ifndef OFFLOADCC_LOWER_REGIONDATA_H
#define OFFLOADCC_LOWER_REGIONDATA_H

#include "Items.h"

namespace offloadcc {

class RegionData {
public:
  /// Works out the plan's sections in \p Start, since their formulas hold only
  /// at the start of the region. \p Guard is as for RefWriter.
  RegionData(const Lowering &L, const RegionPlan &Plan, Code &Start,
             std::string Guard);

  void addItems(Code &Into, llvm::ArrayRef<ImplicitItem> Implicit,
                std::vector<std::string> &Items) const;
  /// Returns `reaches, count`.
  std::string declareReaches(Code &Into, const Kernel &K) const;

private:
  /// The variables that hold a section's bounds.
  struct Bounds {
    const clang::Expr *Data;
    std::string Start, Length;
  };

  void evaluate(Code &Into, const clang::Expr *Data,
                const InferredSection &Section,
                llvm::ArrayRef<HostRead> Shared);
  const Bounds *boundsOf(const clang::Expr *Data) const;
  std::string item(Code &Into, const ImplicitItem &Item) const;
  RefText section(Code &Into, const ImplicitItem &Item) const;

  const Lowering &L;
  std::string Guard;
  std::vector<Bounds> Sections;
};

/// Adds the offloadcc_reach records of one pointer or object: one for each of
/// \p Listed, and at least one. \p Fields are those from `name` to `pitch`.
void addReaches(std::vector<std::string> &Records,
                std::vector<std::string> Flags, const std::string &Fields,
                llvm::ArrayRef<const DataRef *> Listed,
                const std::string &Classes = "");

} // namespace offloadcc

#endif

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
  List declareReaches(Code &Into, const Kernel &K) const;

private:
  /// A section's bounds, as numbers or variables.
  struct Bounds {
    const clang::Expr *Data;
    std::string Start, Length;
  };

  void evaluate(Code &Into, const clang::Expr *Data,
                const InferredSection &Section,
                llvm::ArrayRef<HostRead> Shared);
  /// Returns \p Value if it is a number, and otherwise a variable that holds
  /// it.
  std::string declareBound(Code &Into, const clang::Expr *Data,
                           llvm::StringRef Role,
                           const std::string &Value) const;
  const Bounds *boundsOf(const clang::Expr *Data) const;
  std::string item(Code &Into, const ImplicitItem &Item) const;
  RefText section(Code &Into, const ImplicitItem &Item) const;

  const Lowering &L;
  std::string Guard;
  std::vector<Bounds> Sections;
};

/// The fields of an offloadcc_reach, as text.
struct ReachText {
  std::vector<std::string> Flags;
  std::string Name, Data;
  std::string Pointer = "0", Size = "0";
  std::string Start = "0", Length = "0", Pitch = "0";
  std::string Classes = {};

  /// Adds a record for each of \p Listed, and at least one.
  void addRecords(std::vector<std::string> &Records,
                  llvm::ArrayRef<const DataRef *> Listed) const;
};

} // namespace offloadcc

#endif

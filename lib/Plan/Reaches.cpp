// What an OpenACC kernel reaches through each pointer and in each object. The
// runtime picks the mapping by it.
#include "Obstacles.h"
#include "Planning.h"
#include "ReachedCode.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace offloadcc {
namespace {

/// The names that type_info gives to \p Base, and to the classes in this file
/// that add nothing to its size, each between spaces.
std::string findSameSizeClasses(const Program &P, const CXXRecordDecl &Base) {
  ASTContext &Context = P.Context;
  uint64_t Size = Context.getTypeSize(Context.getCanonicalTagType(&Base));
  llvm::SetVector<const CXXRecordDecl *> Classes;
  for (const clang::Type *Each : Context.getTypes())
    if (const auto *Class =
            isa<RecordType>(Each) ? Each->getAsCXXRecordDecl() : nullptr;
        Class && Class->isCompleteDefinition() &&
        !Class->isDependentContext() && !Class->isInvalidDecl() &&
        Class->isDynamicClass() &&
        (declaresSameEntity(Class, &Base) || Class->isDerivedFrom(&Base)))
      Classes.insert(Class);
  std::unique_ptr<MangleContext> Mangler(Context.createMangleContext());
  std::string Names = " ";
  for (const CXXRecordDecl *Class : Classes) {
    QualType Type = Context.getCanonicalTagType(Class);
    if (Context.getTypeSize(Type) != Size)
      continue;
    std::string Symbol;
    llvm::raw_string_ostream Stream(Symbol);
    Mangler->mangleCXXRTTIName(Type, Stream);
    Names += Symbol.substr(StringRef("_ZTS").size()) + ' ';
  }
  return Names;
}

void checkExtent(const Program &P, const ReachedCode &Code, Reach &Known) {
  QualType Type = Known.Data->getType();
  const VarDecl *Variable = variableOf(Known.Data);
  if (Type->isPointerType())
    Type = Type->getPointeeType();
  else if (!Variable || !Variable->getType()->isReferenceType())
    return;
  const RecordDecl *Record = Type->getAsRecordDecl();
  Record = Record ? Record->getDefinition() : nullptr;
  if (!Record)
    return;
  Known.IsOpenEnded = Code.mayPassEndOf(*Record);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record);
      Class && !Known.IsOpenEnded && Code.dependsOnDynamicType(*Class)) {
    Known.IsOpenEnded = true;
    Known.SameSizeClasses = findSameSizeClasses(P, *Class);
  }
}

bool readsThroughPointer(const Program &P, const InferredSection &Section) {
  return llvm::any_of(operandsOf(Section), [&](const Expr *Operand) {
    return collectUses(P, Operand).ReadsMemory;
  });
}

} // namespace

std::vector<const Expr *> operandsOf(const InferredSection &Section) {
  std::vector<const Expr *> Operands;
  for (const Formula *Bound :
       {&Section.Start, &Section.Length, &Section.RowStart, &Section.RowLength})
    llvm::append_range(Operands, Bound->expressions());
  return Operands;
}

bool isOneObject(const Uses &Used, const Expr *Pointer) {
  const VarDecl *Variable = variableOf(Pointer);
  return Variable && Pointer->getType()->getPointeeType()->isRecordType() &&
         llvm::all_of(Used.of(Variable),
                      [](const Use &U) { return U.Member && !U.mayWrite(); });
}

std::vector<HostRead> sharedReadsOf(const RegionPlan &Plan,
                                    const InferredSection &Section) {
  std::vector<HostRead> Reads = Section.Reads;
  std::erase_if(Reads, [&](const HostRead &Read) {
    return Read.Variable && llvm::all_of(Plan.Kernels, [&](const Kernel &K) {
             return llvm::all_of(K.Captures, [&](const Capture &C) {
               return C.Variable != Read.Variable ||
                      C.Kind == CaptureKind::Value ||
                      C.Form == Capture::Constant;
             });
           });
  });
  return Reads;
}

void findReaches(const Program &P, const RegionPlan &Plan, Kernel &K,
                 const ReachedCode &Code, PlanOptions Allowed) {
  const Construct &Region = *K.Region;
  const Uses &Whole = collectUses(P, Region.Body);
  PointerValues Values(P, K.Statements);
  bool HasDevicePointers =
      llvm::any_of(listingsInForce(P, Region), [](const Listing &Item) {
        return Item.By->Kind == ClauseKind::DevicePtr;
      });

  auto Add = [&](const Expr *Data) {
    Reach &Known = K.Reaches.emplace_back(Reach{Data});
    bool IsPointer =
        Data->getType()->isPointerType() && !isa<CXXThisExpr>(Data);
    for (const Listing &Item : listingsCovering(P, Region, Data))
      if (!Item.Ref->Dimensions.empty())
        Known.Listed.push_back(Item.Ref);
    auto Implicit = llvm::find_if(Plan.Items, [&](const ImplicitItem &Item) {
      return Item.Expression && !Item.Member &&
             isSameExpression(Item.Expression, Data);
    });
    if (Implicit != Plan.Items.end() && (Implicit->Section || !IsPointer)) {
      Known.MayWrite = Implicit->Out;
      Known.Touched = Implicit->Section;
    }
    if (IsPointer) {
      Known.IsFollowed = Values.mayFollow(Data) ||
                         (isa<MemberExpr>(Data) && !K.Used.Calls.empty());
      if (const VarDecl *Pointer = variableOf(Data))
        Known.MayWrite &=
            !P.Opts.Optimise || Values.mayAssign(Data) ||
            llvm::any_of(K.Used.of(Pointer), std::mem_fn(&Use::mayWriteTarget));
      Known.IsOneObject = isOneObject(K.Used, Data);
      Known.KeepsDeviceValue = HasDevicePointers && Values.mayAssign(Data);
    }
    checkExtent(P, Code, Known);
    if (Implicit != Plan.Items.end() || !Known.IsFollowed ||
        Known.IsOneObject || !(IsPointer || Data->getType()->isArrayType()) ||
        Data->getType()->getPointeeOrArrayElementType()->isIncompleteType() ||
        Whole.Declared.contains(variableOf(rootOf(Data))) ||
        Values.mayAssign(Data) || !Allowed.UseTypes || !P.Opts.Optimise)
      return;
    // The host need not have the right values for a bound, or have it at all.
    if (auto Section = inferSectionOrExplain(P, Region, Data);
        Section && sharedReadsOf(Plan, *Section).empty() &&
        !readsThroughPointer(P, *Section)) {
      Known.MayWrite = Section->Written || !Section->RowLength.empty();
      Known.Touched = std::move(Section);
    }
  };

  if (!K.Used.This.empty())
    Add(K.Used.This.front().Where);
  for (const Capture &C : K.Captures) {
    QualType Type = objectType(C.Variable);
    bool IsPointer = C.Kind == CaptureKind::Pointer ||
                     C.Kind == CaptureKind::PointerVariable;
    if (C.Sample && C.Form != Capture::Constant &&
        (IsPointer ? Type->isPointerType()
                   : C.Kind == CaptureKind::Object && !Type->isScalarType()))
      Add(C.Sample);
  }
  for (const Expr *Member : plannedMembers(P, K))
    Add(Member);
}

} // namespace offloadcc

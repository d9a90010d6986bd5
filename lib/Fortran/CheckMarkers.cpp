#include "CheckMarkers.h"
#include "offloadcc/Check/Check.h"
#include "offloadcc/races.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

void markArray(Builder &B, StringRef Name, Value Data, bool Writes) {
  B.call(ArrayMarker, {Data, B.text(Name), B.number(Writes)});
}

/// Whether the operation surely touches all of the array that it is given.
bool touchesAll(const Access &Made, StringRef Callee) {
  if (auto Assign = dyn_cast<hlfir::AssignOp>(Made.Op))
    return !fir::isRecordWithDescriptorMember(
        hlfir::getFortranElementType(Made.Address.getType()));
  if (isa<fir::CallOp>(Made.Op))
    return Callee == "_FortranAioOutputDescriptor";
  // A mask may leave elements out.
  return !Made.Writes && !isa<hlfir::CopyInOp>(Made.Op) &&
         (llvm::count_if(Made.Op->getOperandTypes(),
                         [](Type Each) { return !fir::isa_trivial(Each); }) ==
              1 ||
          isa<hlfir::DotProductOp, hlfir::MatmulOp>(Made.Op));
}

void mark(Builder &B, const Access &Made) {
  std::string Name = Made.Ref.name();
  StringRef Callee = calleeName(Made.Op);
  Type Given = Made.Address.getType();
  B.before(Made.Op);
  if (Made.IsAtomic || (Made.IsExact && isScalar(Made.Address))) {
    B.call(NameMarker, {Made.Address, B.text(Name)});
  } else if (!hlfir::isFortranEntity(Made.Address)) {
    return;
  } else if (touchesAll(Made, Callee)) {
    // An assignment may allocate its variable.
    if (fir::isBoxAddress(Given) && Made.Writes)
      B.after(Made.Op);
    markArray(B, Name, B.describe(Made.Address), Made.Writes);
  } else if (Made.Writes &&
             (isa<hlfir::CopyOutOp, hlfir::AssignOp>(Made.Op) ||
              (Callee.starts_with("_FortranA") && !Callee.contains("llocat") &&
               isa<fir::BaseBoxType>(Given)))) {
    // flang's library has no checks, and reaches the data through a descriptor.
    B.call("offloadcc_check_lend", {B.call("offloadcc_fortran_base",
                                           B.describe(Made.Address), B.Pointer),
                                    B.null()});
  }
}

} // namespace

void markAccesses(Builder &B, func::FuncOp Function) {
  for (const Access &Made : accessesIn(Function))
    if (Made.Ref.variable() && !Made.IsDescriptor &&
        !Made.Op->hasAttr(GeneratedAttribute) && !isPrivate(Made.Ref.Root) &&
        !hlfir::Entity(Made.Ref.Root).isParameter() &&
        !StringRef(Made.Ref.name()).starts_with(".") &&
        !isa<fir::BoxProcType>(fir::unwrapRefType(Made.Ref.Root.getType())))
      mark(B, Made);
}

void markBytes(Builder &B, StringRef Name, Value Address, Value Size,
               bool Writes) {
  Type Bytes = fir::SequenceType::get({fir::SequenceType::getUnknownExtent()},
                                      B.getI8Type());
  markArray(B, Name,
            B.make<fir::EmboxOp>(
                fir::BoxType::get(Bytes), B.as(B.getRefType(Bytes), Address),
                B.make<fir::ShapeOp>(B.as(B.getIndexType(), Size))),
            Writes);
}

void watchForRaces(Builder &B, const ComputeRegion &R,
                   ArrayRef<fir::DoLoopOp> Loops, ArrayRef<Value> Privates) {
  for (fir::DoLoopOp Loop : Loops) {
    const Place &At = R.factsOf(Loop).Written->At;
    Value Index = indexOf(Loop);
    B.before(Loop);
    Value Watches =
        B.compare(arith::CmpIPredicate::ne,
                  B.call("offloadcc_race_begin_loop",
                         {B.number(0), B.text(At.File), B.number(At.Line),
                          B.text(nameOf(Index)), B.text("")},
                         B.getI32Type()),
                  B.number(0));
    if (llvm::none_of(Loops,
                      [&](auto Each) { return Each->isProperAncestor(Loop); }))
      B.when(Watches, [&] {
        for (Value Each : Privates) {
          Value Data = B.describe(Each);
          B.call("offloadcc_race_local",
                 {B.number(OFFLOADCC_PRIVATE_ARRAY),
                  B.call("offloadcc_fortran_lowest", Data, B.Pointer),
                  B.call("offloadcc_fortran_span", Data, B.Word)});
        }
      });
    B.setInsertionPointAfter(&Loop.getBody()->front());
    Value None = B.number(0);
    B.when(Watches, [&] {
      B.call("offloadcc_race_iteration",
             {Loop.getRegionIterArgs().front(), None, None, None});
    });
    B.after(Loop);
    B.when(Watches, [&] { B.call("offloadcc_race_end_loop", {}); });
  }
}

} // namespace offloadcc::fortran

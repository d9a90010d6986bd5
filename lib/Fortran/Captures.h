// Passes the host's variables and values to a kernel.
//
// A kernel is two functions. Its entry reads the slots and rebuilds
// descriptors, and its body has one dummy argument for each variable, so that
// flang applies Fortran's rules on aliasing to them. The body is always
// inlined.
#ifndef OFFLOADCC_FORTRAN_CAPTURES_H
#define OFFLOADCC_FORTRAN_CAPTURES_H

#include "Plan.h"

namespace offloadcc::fortran {

class Captures {
public:
  /// The host's calls go before \p OnHost, the entry's before \p InEntry, and
  /// the body's before \p InBody. Both functions take the slots first.
  Captures(Builder &B, ComputeRegion &R, const Launch &Planned,
           Operation *OnHost, Operation *InEntry, Operation *InBody);

  /// Gives the body its own form of each value that it uses from the host.
  void importAll();
  /// The body's form of a host's value.
  Value import(Value Host);
  /// Has the entry call the body.
  void finishEntry();

  /// Calls \p Fill to fill the next slot on the host, and returns its number.
  unsigned addSlot(function_ref<void()> Fill);
  /// Reads a slot where the builder is.
  Value slot(unsigned Number, mlir::Type Type);
  Value slotAddress(unsigned Number);

  /// Each gang has its own part of a buffer, so a gang must be one thread.
  bool usesScratch() const { return !InScratch.empty(); }
  /// The body's variables that are in that buffer.
  ArrayRef<Value> scratchVariables() const { return InScratch; }

private:
  /// The entry's address of a variable's first element.
  Value sharedAddress(Value Variable, Value Data);
  Value privateAddress(Value Variable, Value Data, bool &IsOnHeap);
  Value rebuildDescriptor(hlfir::DeclareOp Variable, Value Data, Value Base);
  Value importScalar(hlfir::DeclareOp Variable, bool &IsArgument);
  Value importAggregate(hlfir::DeclareOp Variable);
  void importVariable(hlfir::DeclareOp Variable);
  bool mayBeAliasedHere(hlfir::DeclareOp Variable) const;
  bool isReduced(Value Variable) const;
  bool isWritten(Value Variable) const;
  Value passWord(Value Host, Operation *Before);

  Builder &B;
  ComputeRegion &R;
  const Launch &Planned;
  Operation *OnHost, *InEntry, *InBody;
  mlir::func::FuncOp Entry, Body;
  Value DummyScope;
  SmallVector<Access> Accesses;
  llvm::SetVector<Value> Used;
  mlir::IRMapping Copies;
  unsigned SlotCount = 0;
  SmallVector<Value> Arguments, InScratch;
  /// The entry's descriptors whose first dimension may have gaps, and those
  /// whose data it must free.
  SmallVector<Value> Strided, OnHeap;
  /// For an argument that is a descriptor: its storage, and whether it is
  /// present, which may be null.
  llvm::DenseMap<unsigned, std::pair<Value, Value>> Loaded;
};

} // namespace offloadcc::fortran

#endif

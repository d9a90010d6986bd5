// What the parses of a program's files tell one another. The driver repeats a
// parse that has missed a fact which another then learns.
#ifndef OFFLOADCC_MIGRATE_FACTS_H
#define OFFLOADCC_MIGRATE_FACTS_H

namespace offloadcc::migrate {

/// What may be true of a declaration, in any file of the program.
enum class Fact {
  /// A function that device code may call.
  RunsOnDevice,
  /// A function that may reach a directive or a routine of either dialect.
  Offloads,
  /// A global that becomes `declare target`, and so is always on the device.
  Declared,
  /// An OpenACC global that a routine uses. Unless it is Declared, it becomes
  /// `declare target link`, and is on the device while a clause maps it.
  Linked,
  /// A global that a directive may copy, or attach to its target.
  Copied,
  /// A variable or a member that a clause leaves mapped while the host runs.
  Mapped,
  /// A class of which such a clause maps a whole object, or only a member that
  /// is no pointer.
  MappedWhole,
  MappedInPart,
  /// A class of which some clause copies a whole object back.
  ComesBack,
  /// A member pointer whose target is mapped before its object is.
  AttachedTooEarly,
  /// A member pointer whose target a routine maps, which attaches nothing.
  MappedUnattached,
  /// A member pointer or a global one that the host, or a region, may point
  /// at other data.
  MovedOnHost,
  MovedOnDevice,
  /// A member pointer that is given other than a new block, so that its target
  /// may be mapped already.
  MayShareTarget,
  /// A member pointer whose target enters in a function that does not map its
  /// object first.
  EntersAlone,
  /// A member pointer that a compute construct lists, or a class of which an
  /// `update` sends an object or a member. From then on regions may follow the
  /// host's pointers.
  FollowsHost,
  /// A class of which an `update` or a LEO clause may copy a member back.
  MemberComesBack,
  /// A class with a pointer that is moved while its object stays mapped.
  HasMovingPointer,
  /// An array of pointers of which the host may give one another's value.
  HasMovingRow,
  /// A pointer or a number that the program expects may be null or 0.
  MayBeZero,
  /// A member that some constructor sets to 0.
  StartsAsZero,
  /// A function that a call gives null or 0. The detail is the parameter's
  /// number.
  GetsZero,
  /// A function that may throw. Of no declaration: some function may.
  Throws,
  /// A function that may choose an OpenACC device. Of no declaration: some
  /// function may choose another than the first.
  SetsDevice,
  /// A function that may shut an OpenACC device down.
  ShutsDown,
  /// A function with an OpenMP directive that acts on its caller's team. Of no
  /// declaration: there is one.
  BindsToTeam,
  /// A function of which two parameters may lead into one array. The detail
  /// has their numbers.
  GetsOverlap,
  /// A C function that some file declares, other than as plain `inline`.
  NeedsSymbol,
  /// Of no declaration: some file has a region.
  HasRegions,
  /// Of no declaration: the program asks for the default queue's number.
  ReadsDefaultQueue,
  /// Of no declaration: the program asks how many bytes a directive moved.
  ReadsTraffic,
  /// Of no declaration: LEO code may need more alignment than a mapping has.
  ReliesOnAlignment,
  /// Of no declaration: a thread waits for a signal that the others block.
  WaitsForSignals,
  /// Of no declaration: some file has OpenACC's directives.
  UsesOpenACC,
  /// Of no declaration: the program may use more than the default device.
  ChoosesDevices,
  /// Of no declaration: several of the host's threads may reach directives.
  StartsThreads,
  /// Of no declaration: some of those are not OpenMP's.
  StartsOwnThreads,
  /// Of no declaration: the threads of a host team choose their devices.
  SetsDeviceInTeam,
  /// Of no declaration: some file includes `mpi.h`.
  UsesMPI,
  /// Of no declaration: some function has a `try`.
  Catches,
  /// Of no declaration: OpenACC data enters outside any construct.
  EntersData,
  /// Of no declaration: some clause leaves something mapped.
  KeepsData,
  /// Of no declaration: a directive is under a test of the compiler's name.
  TestsVendor,
  /// Of no declaration: a queue's number may stand for another, or for none.
  RedirectsQueues
};

} // namespace offloadcc::migrate

#endif

// What a call may do.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_CALLS_H
#define OFFLOADCC_ANALYSIS_SYNTAX_CALLS_H

#include "offloadcc/Analysis/Syntax/Uses.h"

namespace offloadcc {

/// The functions of the compiler and the system that the analyses know. A
/// user's function of the same name is none of them.
enum class LibraryFunction {
  /// Works out a number from its arguments, and changes nothing but `errno`.
  Arithmetic,
  /// The same, and writes one element through each pointer, as `sincos` does.
  WritesArguments,
  /// `std::max` and `std::min`, which give the first argument unless the second
  /// is beyond it.
  Greater,
  Lesser,
  /// `fmax` and `fmin`, which pass over a NaN.
  GreaterNumber,
  LesserNumber,
  /// `acc_on_device`, whose result depends on who calls.
  DeviceTest,
  /// Gives a block that overlaps no other object.
  Allocator
};

std::optional<LibraryFunction>
libraryFunctionOf(const clang::FunctionDecl &Callee);

/// Whether the library only reads what one pointer argument leads to.
bool onlyReadsArgument(const clang::FunctionDecl &Callee, unsigned Parameter);

/// The object of a call to a member function, or null, and the other arguments.
std::pair<const clang::Expr *, llvm::ArrayRef<const clang::Expr *>>
operandsOf(const clang::CallExpr &Call);

/// The definition that a call to \p Callee certainly runs on the host, or null.
/// A virtual or weak function may be replaced.
const clang::FunctionDecl *definitionOnHost(const clang::FunctionDecl *Callee);

/// The same on the device, where `bind` or `__MIC__` may give it another.
const clang::FunctionDecl *definitionCalled(const Program &P,
                                            const CallSite &Call);

/// Visits, once each, the functions that \p Code calls by name, and those that
/// they call. \p Visit gets the definition if there is one, and returns whether
/// to go on into its body.
void forEachCallee(const Program &P, const Uses &Code,
                   llvm::function_ref<bool(const clang::FunctionDecl &)> Visit);

/// Whether declaring \p Variable runs a function at some other time: a
/// destructor, a `cleanup`, or the initialiser of a static variable.
bool runsCodeOfItsOwn(const clang::VarDecl &Variable);

/// What a call does to memory. Leaves out the callee's own variables, and the
/// object that it constructs.
struct CallEffects {
  enum Reach { Nothing, ItsObject, Anything } Writes = Nothing;
  /// Whether the callee reads more than its arguments, and constants.
  bool ReadsMemory = false;
  bool HasLoop = false;
};

/// Nothing if the call may do anything at all.
std::optional<CallEffects> effectsOf(const Program &P, const CallSite &Call);

/// Whether \p Code, with all that it calls, changes only temporaries and the
/// objects that \p IsOwn accepts. That is given a DeclRefExpr, or `this`.
bool writesOnly(const Program &P, const Uses &Code,
                llvm::function_ref<bool(const clang::Expr &)> IsOwn);

} // namespace offloadcc

#endif

// Spells types in a C kernel, which stands outside the function that it came
// from and so must declare that function's types again.
//
// A declaration keeps its name if the name meant it at the region. One that was
// hidden there gets a generated name. Assertions hold each type to its layout.
#ifndef OFFLOADCC_LOWER_LOCALTYPES_H
#define OFFLOADCC_LOWER_LOCALTYPES_H

#include "Code.h"
#include "LocalNames.h"

namespace offloadcc {

class LocalTypes {
public:
  /// The kernel's text starts at entry \p Place of \p Region.
  LocalTypes(const Program &P, const Construct &Region, unsigned Place);

  /// Declares \p Inner, which may be empty, to be a \p Type. Leaves out the
  /// lengths of variable-length arrays.
  std::string declarator(clang::QualType Type, const std::string &Inner);
  /// \p D is a tag, an enumerator or a typedef of a fixed size.
  void redeclare(const clang::NamedDecl *D);
  /// All that the calls so far need, for the start of the kernel.
  std::string declarations() const;

  /// `*const inner`, for the \p Pointer type that is not sugar.
  static std::string pointerTo(clang::QualType Pointer,
                               const std::string &Inner);

private:
  bool keepsName(const clang::NamedDecl *D) const;
  std::string nameOf(const clang::TypeDecl *D);
  std::string fileScopeName(const clang::TypeDecl *D);
  std::string sampleOf(const clang::TagDecl *Unnamed);
  std::string parameters(const clang::FunctionType &Function);
  std::string fieldList(const clang::RecordDecl *Record);
  void defineAlias(const clang::TypedefNameDecl *Alias, const std::string &Name,
                   Code &Into);
  void defineEnum(const clang::EnumDecl *Enum, const std::string &Name,
                  Code &Into);
  void defineRecord(const clang::RecordDecl *Record, const std::string &Name,
                    Code &Into);

  const Program &P;
  const Construct &Region;
  const unsigned Place;
  const LocalNames &Visible;
  /// Comes before any local name: aliases of the types that one will hide.
  Code Aliases;
  /// Declares the structs, so that any of them may point at any other.
  Code Forward;
  /// By the entry where the original ends, which puts parts before wholes.
  std::map<unsigned, std::string> Definitions;
  llvm::DenseMap<const clang::Decl *, std::string> Names;
};

} // namespace offloadcc

#endif

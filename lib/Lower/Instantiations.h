// Writes constant expressions, over a template's parameters, that tell its
// instantiations apart. They use offloadcc/variants.h.
#ifndef OFFLOADCC_LOWER_INSTANTIATIONS_H
#define OFFLOADCC_LOWER_INSTANTIATIONS_H

#include "offloadcc/Directive/Program.h"
#include "offloadcc/Source/Edits.h"

namespace offloadcc {

class InstantiationTests {
public:
  explicit InstantiationTests(const Program &P) : P(P) {}

  /// A test, for use at the directive, that is true for \p Wanted and false for
  /// \p Other. They are one directive in two instantiations. The test compiles
  /// in every instantiation. Nothing if no test is known.
  std::optional<std::string> test(const Construct &Wanted,
                                  const Construct &Other);

  size_t markCount() const { return Marks.size(); }
  /// Marks the lambdas and classes that the tests so far ask about.
  void addMarks(Edits &Changes) const;

private:
  using Test = std::optional<std::string>;

  /// The same for a function or class, at entry \p Place in it.
  Test test(const clang::DeclContext *Wanted, const clang::DeclContext *Other,
            unsigned Place);
  Test compare(const std::string &Name, const clang::TemplateArgument &Wanted,
               const clang::TemplateArgument &Other, unsigned Place);
  Test compare(const std::string &Name, clang::QualType Wanted,
               clang::QualType Other, unsigned Place);
  Test compareArguments(const std::string &Name,
                        llvm::ArrayRef<clang::QualType> Wanted,
                        llvm::ArrayRef<clang::QualType> Other, unsigned Place);
  Test hasMark(const std::string &Name, clang::QualType Wanted,
               clang::QualType Other);
  bool canName(clang::QualType Type, unsigned Place) const;
  bool canName(const clang::TemplateArgument &Argument, unsigned Place) const;
  bool canName(const clang::NamedDecl *D, unsigned Place) const;

  struct Mark {
    int Number;
    /// A class's name. Empty for a lambda.
    std::string Class;
  };

  const Program &P;
  /// By the entry that starts the definition, and the test of which of its
  /// instantiations get the mark.
  std::map<std::pair<unsigned, std::string>, Mark> Marks;
  /// The entry that ends each of those definitions.
  std::map<unsigned, unsigned> Ends;
};

} // namespace offloadcc

#endif

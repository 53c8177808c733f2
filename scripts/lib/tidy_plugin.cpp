// archgrid's plug-in for clang-tidy.
//
// GCC 12.2 to 15.3 destroy the members of a nested aggregate twice, if its braces have no type name and a later
// initialiser throws: `Request{.source = {kind, url}, .text = may_throw()}`. With `Source{kind, url}` they are right.

#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using namespace clang;

/// The list, if it initialises an aggregate that has something to destroy.
const InitListExpr* as_unnamed_aggregate(const Expr* initialiser) {
  const auto* list = dyn_cast_or_null<InitListExpr>(initialiser == nullptr ? nullptr : initialiser->IgnoreImplicit());
  const auto* record = list == nullptr ? nullptr : list->getType()->getAsCXXRecordDecl();
  const bool is_at_risk = record != nullptr && record->isAggregate() && record->hasNonTrivialDestructor();
  return is_at_risk && !(list->isSemanticForm() && list->isTransparent()) ? list : nullptr;
}

/// Clang puts the list of such a member at the closing brace.
bool is_left_out(const InitListExpr& nested, const InitListExpr& outer) {
  return nested.getBeginLoc() == outer.getEndLoc();
}

/// A member that is left out is nested too, but an empty string or container bears a second destruction.
bool owns_something(const InitListExpr& list) {
  return llvm::any_of(list.inits(), [](const Expr* member) {
    if (const auto* nested = as_unnamed_aggregate(member)) return owns_something(*nested);
    const auto* construction = dyn_cast<CXXConstructExpr>(member->IgnoreImplicit());
    return member->getType().isDestructedType() != QualType::DK_none &&
           (construction == nullptr || construction->getNumArgs() > 0);
  });
}

class NestedBracesCheck : public tidy::ClangTidyCheck {
 public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(ast_matchers::MatchFinder* finder) override {
    using namespace ast_matchers;
    finder->addMatcher(initListExpr(unless(isExpansionInSystemHeader())).bind("list"), this);
    finder->addMatcher(fieldDecl(unless(isExpansionInSystemHeader())).bind("field"), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult& result) override {
    if (const auto* field = result.Nodes.getNodeAs<FieldDecl>("field")) return check_default(*field);
    const auto* list = result.Nodes.getNodeAs<InitListExpr>("list");
    if (!list->isSemanticForm() || !list->getType()->isRecordType()) return;
    for (const Expr* member : list->inits()) {
      const auto* nested = as_unnamed_aggregate(member);
      if (nested != nullptr && (!is_left_out(*nested, *list) || owns_something(*nested))) refuse(*nested);
    }
  }

 private:
  /// In a member's default, the type's name does not help.
  void check_default(const FieldDecl& field) {
    const Expr* value = field.getInClassInitializer();
    if (value != nullptr && cast<CXXRecordDecl>(field.getParent())->isAggregate() &&
        as_unnamed_aggregate(value->IgnoreImplicit()->IgnoreCasts()) != nullptr)
      diag(field.getLocation(),
           "let a function or a constructor give this default, or GCC may destroy its members twice");
  }

  void refuse(const InitListExpr& nested) {
    diag(nested.getBeginLoc(), "write '%0{...}' here, or GCC may destroy its members twice")
        << nested.getType()->getAsCXXRecordDecl()->getName();
  }
};

/// Refuses nothing, but keeps every check from walking the libraries' headers, where most of their time would go.
class OwnCodeOnly : public tidy::ClangTidyCheck {
 public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(ast_matchers::MatchFinder* finder) override {
    finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult& result) override {
    std::vector<Decl*> own;
    for (Decl* declaration : result.Context->getTranslationUnitDecl()->decls()) {
      if (!result.SourceManager->isInSystemHeader(result.SourceManager->getExpansionLoc(declaration->getLocation())))
        own.push_back(declaration);
    }
    result.Context->setTraversalScope(own);
  }
};

class ArchgridModule : public tidy::ClangTidyModule {
 public:
  void addCheckFactories(tidy::ClangTidyCheckFactories& factories) override {
    factories.registerCheck<NestedBracesCheck>("archgrid-nested-braces");
    factories.registerCheck<OwnCodeOnly>("archgrid-own-code-only");
  }
};

const tidy::ClangTidyModuleRegistry::Add<ArchgridModule> registration("archgrid", "archgrid's own checks");

}  // namespace

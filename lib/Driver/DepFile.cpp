#include "DepFile.h"

#include "clang/Basic/MakeSupport.h"
#include "llvm/ADT/SmallString.h"

namespace memrewrite {

static std::string makeWord(llvm::StringRef Path) {
  llvm::SmallString<128> Word;
  clang::quoteMakeTarget(Path, Word);
  return std::string(Word);
}

std::string dependencyRules(llvm::StringRef Target,
                            llvm::ArrayRef<std::string> Inputs) {
  std::string Rules = makeWord(Target) + ":";
  for (const std::string &Input : Inputs)
    Rules += " \\\n  " + makeWord(Input);
  Rules += '\n';
  for (const std::string &Header : Inputs.drop_front())
    Rules += makeWord(Header) + ":\n";
  return Rules;
}

} // namespace memrewrite

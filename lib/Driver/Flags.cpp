#include "memrewrite/Driver/Driver.h"

#include "llvm/ADT/StringExtras.h"

namespace memrewrite {

/// Backslashes, as pkg-config writes them, leave an ordinary path fit for $().
static std::string shellWord(llvm::StringRef Text) {
  std::string Word;
  for (char C : Text) {
    if (C == '\n') {
      Word += "'\n'";
      continue;
    }
    if (llvm::StringRef(" \t\"#$&'()*;<>?[\\]`{|}!").contains(C))
      Word += '\\';
    Word += C;
  }
  return Word;
}

std::string compilerFlags(llvm::StringRef Prefix, Language Lang) {
  return "-I" + shellWord(Prefix) + "/include -DMR_LANG_" +
         nameOf(Lang).upper() + "=1";
}

std::string linkerFlags(llvm::StringRef Prefix, Language Lang) {
  return "-L" + shellWord(Prefix) + "/lib " +
         (Lang == Language::OpenCL
              ? "-lmemrewrite-opencl -lmemrewrite-runtime -lOpenCL"
              : "-lmemrewrite-runtime") +
         " -lstdc++ -lm -pthread";
}

} // namespace memrewrite

// The few parts of clangd that we call or replace. LLVM installs clangd's
// libraries without their headers, so these declarations must agree with the
// binaries: the linker checks the functions, and test/editor the order of the
// virtual ones.
#ifndef MEMREWRITE_CLANGD_CLANGD_H
#define MEMREWRITE_CLANGD_CLANGD_H

#include "llvm/Support/JSON.h"

namespace clang::clangd {

int clangdMain(int Count, char **Arguments);

/// The connection to the editor. Messages go out one at a time, from any
/// thread.
class Transport {
public:
  using Json = llvm::json::Value;

  /// Takes the editor's messages. False ends the session.
  class MessageHandler {
  public:
    virtual ~MessageHandler() = default;
    virtual bool onNotify(llvm::StringRef Method, Json Params) = 0;
    virtual bool onCall(llvm::StringRef Method, Json Params, Json ID) = 0;
    virtual bool onReply(Json ID, llvm::Expected<Json> Result) = 0;
  };

  virtual ~Transport() = default;
  virtual void notify(llvm::StringRef Method, Json Params) = 0;
  virtual void call(llvm::StringRef Method, Json Params, Json ID) = 0;
  virtual void reply(Json ID, llvm::Expected<Json> Result) = 0;
  virtual llvm::Error loop(MessageHandler &Server) = 0;
};

} // namespace clang::clangd

#endif

#include "ActionTransport.h"

#include "LoopAction.h"
#include "memrewrite/Tidy/Tidy.h"
#include "llvm/ADT/StringExtras.h"
#include <filesystem>
#include <map>
#include <mutex>

using namespace llvm;
using clang::clangd::Transport;

namespace memrewrite {
namespace {

/// The same for the editor's path to a file and for its compile command's.
std::string identityOf(StringRef Path) {
  std::error_code Code;
  auto Canonical = std::filesystem::weakly_canonical(Path.str(), Code);
  return Code ? Path.str() : Canonical.string();
}

std::string identityOfUri(StringRef Uri) {
  Uri.consume_front("file://");
  std::string Path;
  for (; !Uri.empty(); Uri = Uri.drop_front()) {
    if (Uri.front() == '%' && Uri.size() >= 3) {
      Path += static_cast<char>(hexFromNibbles(Uri[1], Uri[2]));
      Uri = Uri.drop_front(2);
    } else {
      Path += Uri.front();
    }
  }
  return identityOf(Path);
}

/// The value at a path of keys, or null.
const json::Value &at(const json::Value &Root, ArrayRef<StringRef> Keys) {
  static const json::Value Null = nullptr;
  const json::Value *Node = &Root;
  for (StringRef Key : Keys)
    if (!Node->getAsObject() || !(Node = Node->getAsObject()->get(Key)))
      return Null;
  return *Node;
}

std::string documentOf(const json::Value &Params) {
  return at(Params, {"textDocument", "uri"}).getAsString().value_or("").str();
}

/// A request may ask for some kinds of action only.
bool wantsLoopAction(const json::Value &Params) {
  const json::Array *Only = at(Params, {"context", "only"}).getAsArray();
  return !Only || Only->empty() || any_of(*Only, [](const json::Value &Kind) {
    return Kind == "refactor" || Kind == LoopActionKind;
  });
}

class ActionTransport : public Transport, Transport::MessageHandler {
public:
  explicit ActionTransport(std::unique_ptr<Transport> Editor)
      : Editor(std::move(Editor)) {
    observePlans(
        [this](StringRef Path, StringRef Source, std::optional<Plan> FilePlan) {
          std::string Identity = identityOf(Path);
          std::scoped_lock Lock(Mutex);
          if (FilePlan && !FilePlan->Loops.empty())
            Files[Identity] = {Source.str(), std::move(*FilePlan)};
          else
            Files.erase(Identity);
        });
  }

  void notify(StringRef Method, Json Params) override {
    Editor->notify(Method, std::move(Params));
  }
  void call(StringRef Method, Json Params, Json ID) override {
    Editor->call(Method, std::move(Params), std::move(ID));
  }
  // clangd answers from the AST of the text that the request saw, and running
  // the checks is part of building that AST. So the stored plan is current.
  void reply(Json ID, Expected<Json> Result) override {
    std::optional<Json> Action = takeAction(ID);
    if (Action && Result && Result->getAsArray())
      Result->getAsArray()->push_back(std::move(*Action));
    Editor->reply(std::move(ID), std::move(Result));
  }
  Error loop(Transport::MessageHandler &Handler) override {
    Server = &Handler;
    return Editor->loop(*this);
  }

private:
  bool onNotify(StringRef Method, Json Params) override {
    if (Method == "textDocument/didClose") {
      std::scoped_lock Lock(Mutex);
      Files.erase(identityOfUri(documentOf(Params)));
    }
    return Server->onNotify(Method, std::move(Params));
  }
  bool onCall(StringRef Method, Json Params, Json ID) override {
    if (Method == "initialize")
      TakesEdits = at(Params, {"capabilities", "textDocument", "codeAction",
                               "codeActionLiteralSupport"})
                       .getAsObject();
    if (Method == "textDocument/codeAction" && TakesEdits &&
        wantsLoopAction(Params)) {
      auto Line = at(Params, {"range", "start", "line"}).getAsInteger();
      std::scoped_lock Lock(Mutex);
      Unanswered.push_back({ID, documentOf(Params), Line.value_or(-1)});
    }
    return Server->onCall(Method, std::move(Params), std::move(ID));
  }
  bool onReply(Json ID, Expected<Json> Result) override {
    return Server->onReply(std::move(ID), std::move(Result));
  }

  std::optional<Json> takeAction(const Json &ID) {
    std::scoped_lock Lock(Mutex);
    auto Found =
        find_if(Unanswered, [&](const Cursor &C) { return C.ID == ID; });
    if (Found == Unanswered.end())
      return std::nullopt;
    Cursor Where = std::move(*Found);
    Unanswered.erase(Found);
    auto File = Files.find(identityOfUri(Where.Uri));
    if (File == Files.end())
      return std::nullopt;
    return loopAction(File->second.FilePlan, File->second.Source, Where.Uri,
                      Where.Line);
  }

  struct Cursor {
    Json ID;
    std::string Uri;
    int64_t Line;
  };
  struct AnalysedFile {
    std::string Source;
    Plan FilePlan;
  };

  std::unique_ptr<Transport> Editor;
  Transport::MessageHandler *Server = nullptr;
  bool TakesEdits = false;
  std::mutex Mutex;
  std::vector<Cursor> Unanswered;
  std::map<std::string, AnalysedFile> Files;
};

} // namespace

std::unique_ptr<Transport> addLoopActions(std::unique_ptr<Transport> Editor) {
  return std::make_unique<ActionTransport>(std::move(Editor));
}

} // namespace memrewrite

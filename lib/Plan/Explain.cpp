#include "memrewrite/Plan/Report.h"

#include "Reporting.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace memrewrite {
namespace {

using Cells = std::vector<std::string>;

/// An expression may span lines; a table's cell may not.
std::string oneLine(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return join(Words, " ");
}

void printTable(std::vector<Cells> Rows, raw_ostream &OS) {
  std::vector<size_t> Widths(Rows.front().size());
  for (Cells &Row : Rows)
    for (auto [Cell, Width] : zip(Row, Widths)) {
      Cell = oneLine(Cell);
      Width = std::max(Width, Cell.size());
    }
  Widths.back() = 0;
  for (const Cells &Row : Rows) {
    for (auto [Cell, Width] : zip(Row, Widths))
      OS << "  " << left_justify(Cell, Width);
    OS << '\n';
  }
}

Cells operands(ArrayRef<Expr> Extents) {
  Cells Result;
  transform(Extents, std::back_inserter(Result), asOperand);
  return Result;
}

std::string layout(const Cells &Extents, Order O) {
  return join(Extents, " x ") + ", " + nameOf(O).str();
}

std::string hostLayout(const Array &Host) {
  std::string Text = layout(operands(Host.Extents), Host.HostOrder);
  if (!Host.Storage.empty())
    Text += ", within " + join(operands(Host.Storage), " x ");
  return Text;
}

std::string bytes(const Cells &Extents, const Array &Host) {
  return join(Extents, " * ") + " * " + elementSize(Host);
}

/// The extents of a chunk of Rows rows.
Cells chunkExtents(const Use &U, const std::string &Rows, bool WithExtra) {
  Cells Extents = operands(U.Host.Extents);
  if (isChunked(U.Does))
    Extents[U.Axis] = U.Extra && WithExtra
                          ? "(" + asOperand(U.Extra->Before) + " + " + Rows +
                                " + " + asOperand(U.Extra->After) + ")"
                          : Rows;
  return Extents;
}

Cells describeUse(const Use &U, const Loop &L, const Settings &Options) {
  std::string Does = roleName(U.Does).str();
  if (U.Extra)
    Does += ", " + styleName(*U.Extra).str();
  if (U.Zeroed)
    Does += ", zeroed";
  std::string ThisRun = L.ChunkName + ".this_run", Up = "0", Down = "0";
  if (isUploaded(U.Does))
    Up = bytes(chunkExtents(U, ThisRun, /*WithExtra=*/true), U.Host);
  if (U.Does == Role::Whole)
    Up += ", once";
  if (isDownloaded(U.Does))
    Down = bytes(chunkExtents(U, ThisRun, /*WithExtra=*/false), U.Host);
  return {U.Host.Name.Text,
          Does,
          memoryName(U.Host, Options).str(),
          hostLayout(U.Host),
          layout(chunkExtents(U, L.ChunkName + ".per_run", /*WithExtra=*/true),
                 U.DeviceOrder),
          Up,
          Down};
}

void explainLoop(const Loop &L, const Settings &Options, raw_ostream &OS) {
  std::string Title = "loop over rows [" + (L.From ? L.From->Text : "0") +
                      ", " + L.Rows.Text + ") on " + L.Device.Text;
  if (L.PerRun)
    Title += ", " + asOperand(*L.PerRun) + " rows a chunk";
  if (L.MultipleOf)
    Title += ", in multiples of " + asOperand(*L.MultipleOf);
  OS << oneLine(Title) << '\n';
  std::vector<Cells> Rows{{"array", "role", "memory", "host", "device",
                           "bytes up per chunk", "bytes down per chunk"}};
  for (const Use &U : L.Uses)
    Rows.push_back(describeUse(U, L, Options));
  if (!L.Uses.empty())
    printTable(std::move(Rows), OS);
}

std::string describeTransfer(const Transfer &T) {
  bool Up = T.Way == Direction::ToDevice;
  // Which axis a row lies along is the buffer's to say, at run time.
  std::string Amount =
      T.Count ? asOperand(*T.Count) + " rows from row " + asOperand(*T.Offset)
              : bytes(operands(T.Host.Extents), T.Host) + " bytes";
  return (Up ? "upload of " : "download of ") + T.Host.Name.Text + " (" +
         hostLayout(T.Host) + (Up ? ") to " : ") from ") + T.Buffer.Text +
         ": " + Amount;
}

} // namespace

std::string explain(const Plan &FilePlan, StringRef Name, StringRef Source) {
  std::string Text;
  raw_string_ostream OS(Text);
  LineIndex Lines(Source);
  for (const Loop &L : FilePlan.Loops) {
    OS << Name << ':' << Lines.numberAt(L.Header.Begin) << ": ";
    explainLoop(L, FilePlan.Options, OS);
  }
  for (const Statement &S : FilePlan.Statements)
    if (const auto *T = std::get_if<Transfer>(&S.Does))
      OS << Name << ':' << Lines.numberAt(S.Where.Begin) << ": "
         << oneLine(describeTransfer(*T)) << '\n';
  if (Text.empty())
    OS << Name << ": no loops or transfers\n";
  return Text;
}

} // namespace memrewrite

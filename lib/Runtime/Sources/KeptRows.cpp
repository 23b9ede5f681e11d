#include "Sources/KeptRows.h"

#include <algorithm>

namespace memrewrite::runtime {

KeptRows::KeptRows(KeptUse &Kept, const SourceContext &In)
    : HostRows(Kept.use(), In), Kept(Kept), U(Kept.use()), Parts(In.Parts) {}

Supply KeptRows::supply() const {
  Supply Offer = HostRows::supply();
  Offer.NotWrapped = "a kept array is never wrapped";
  Offer.KeptShare = Kept.share();
  return Offer;
}

RowSource::Berth KeptRows::berthFor(const Window &Sent, const Window &Own) {
  OwnRows = Own;
  Kept.place(Sent, Own);
  Lender = Kept.borrow();
  return {nullptr, Lender ? Lender->Held->Storage.get() : nullptr,
          remembersRows() ||
              Kept.array().hasStorageIn(Kept.inArray(Sent.Elements),
                                        Parts.Commands.unit())};
}

/// The rows before the chunk are overwritten by now, but the chunk before had
/// their old values.
void KeptRows::uploadWithCarry(const Window &W, const Placed &Carry,
                               bool Staged) {
  const RowRange Rows = rowsAlong(W.Elements, U.Axis);
  auto InChunk = [&](size_t Row) {
    return Placed{*U.Current, U.OnDevice,
                  with(W.At, U.Axis, W.At[U.Axis] + Row - Rows.First)};
  };
  const RowRange Own = rowsAlong(OwnRows.Elements, U.Axis);
  // An inner loop starts again with each pass.
  const size_t Known = Carried.End == Own.First ? Carried.size() : 0;
  if (Known)
    copyBlock(InChunk(Rows.First), Carry, with(U.Shape, U.Axis, Known), Parts);
  const RowRange Fresh = {Rows.First + Known, Rows.End};
  Kept.array().read(Kept.inArray(withRows(W.Elements, U.Axis, Fresh)),
                    InChunk(Fresh.First), Parts, Staged);
  Carried = {Own.End - std::min(U.Before, Own.End), Own.End};
  copyBlock(Carry, InChunk(Carried.First),
            with(U.Shape, U.Axis, Carried.size()), Parts);
}

std::optional<Move> KeptRows::upload(const Window &W, const Route &By) {
  KeptArray &Array = Kept.array();
  const Block Wanted = Kept.inArray(W.Elements);
  if (Lender) {
    Array.load(*Lender, Wanted, Parts, By.StagedUp);
  } else if (const std::optional<Placed> Carry = Kept.carry()) {
    uploadWithCarry(W, *Carry, By.StagedUp);
  } else if (Array.hasStorageIn(Wanted, Parts.Commands.unit())) {
    Array.read(Wanted, {*U.Current, U.OnDevice, W.At}, Parts, By.StagedUp);
  } else {
    Array.save(Wanted, Parts);
    return HostRows::upload(W, By);
  }
  return std::nullopt;
}

void KeptRows::enterBody() {
  if (Lender && U.isDownloaded())
    Kept.array().markWritten(*Lender, Kept.inArray(OwnRows.Elements));
}

std::optional<Move> KeptRows::download(const Window &W, const Route &By) {
  KeptArray &Array = Kept.array();
  const Block Written = Kept.inArray(W.Elements);
  if (Lender)
    return std::nullopt;
  if (!Array.hasStorageIn(Written, Parts.Commands.unit())) {
    Array.forget(Written);
    return HostRows::download(W, By);
  }
  Array.write(Written, {*U.Current, U.OnDevice, W.At}, Parts, By.StagedDown);
  return std::nullopt;
}

void KeptRows::fetch(const Window &W, const Layout &Into, char *Data) {
  Kept.array().save(Kept.inArray(W.Elements), Parts);
  HostRows::fetch(W, Into, Data);
}

} // namespace memrewrite::runtime

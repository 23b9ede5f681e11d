#include "HostCopy.h"

#include "Streaming.h"
#include "Transpose.h"
#include "Tune.h"
#include <algorithm>
#include <cstring>
#include <span>

namespace memrewrite::runtime {

/// Tens of microseconds of work, so that the threads end close together.
constexpr size_t BytesPerPart = 128 * KiB;
/// A tile stays in the first-level cache.
constexpr size_t TileBytes = 16 * KiB;

static mr_box turned(mr_box Box) {
  std::swap(Box.host_offset, Box.offset);
  for (mr_axis &Axis : std::span(Box.axes, Box.rank))
    std::swap(Axis.host_pitch, Axis.pitch);
  return Box;
}

mr_box stagingBox(const mr_box &Part) {
  return merged(turned(packed(turned(Part))));
}

HostCopy::HostCopy(Direction Way, const mr_box &Moved, char *Host, char *Image,
                   bool Stream)
    : Box(Way == Direction::ToDevice ? Moved : turned(Moved)),
      From(Way == Direction::ToDevice ? Host : Image),
      To(Way == Direction::ToDevice ? Image : Host), Stream(Stream),
      PartBytes(tune("PART", BytesPerPart)) {
  Parts = divideUp(bytesIn(Box), PartBytes);
  if (Box.rank >= 2 && Box.bytes <= CacheLine)
    planTiles();
}

void HostCopy::planTiles() {
  std::span Axes(Box.axes, Box.rank);
  auto Written = std::ranges::find(Axes, Box.bytes, &mr_axis::pitch);
  auto Read = std::ranges::find(Axes, Box.bytes, &mr_axis::host_pitch);
  if (Written == Axes.end() || Read == Axes.end() || Written == Read)
    return;
  Along = *Written;
  Across = *Read;
  Written->count = Read->count = 1;

  // Nearly square, unless one axis is short.
  size_t Elements = TileBytes / Box.bytes;
  size_t Side = tune("SIDE", 512) / Box.bytes;
  TileAlong =
      std::min(Along.count, std::max(Side, Elements / Across.count / 16 * 16));
  TileAcross = std::min(Across.count, Elements / TileAlong);
  Tiles = bytesIn(Box) / Box.bytes * divideUp(Along.count, TileAlong) *
          divideUp(Across.count, TileAcross);
  TilesPerPart = divideUp(Tiles, Parts);
  Parts = divideUp(Tiles, TilesPerPart);
}

void HostCopy::run(size_t Part) noexcept {
  Tiles ? copyTiles(Part) : copyRuns(Part);
  if (Stream)
    finishStreaming();
}

void HostCopy::copyRuns(size_t Part) const {
  size_t Begin = Part * PartBytes;
  size_t End = std::min(Begin + PartBytes, bytesIn(Box));
  forEachRun(Box, Begin, End, [&](size_t Source, size_t Target, size_t Bytes) {
    if (Stream)
      streamBytes(To + Target, From + Source, Bytes);
    else
      memcpy(To + Target, From + Source, Bytes);
  });
}

void HostCopy::copyTiles(size_t Part) const {
  const size_t Element = Box.bytes;
  const size_t TilesAlong = divideUp(Along.count, TileAlong);
  const size_t TilesAcross = divideUp(Across.count, TileAcross);
  alignas(CacheLine) char Tile[TileBytes];

  size_t End = std::min((Part + 1) * TilesPerPart, Tiles);
  for (size_t Number = Part * TilesPerPart; Number < End; ++Number) {
    size_t J = Number % TilesAcross * TileAcross;
    size_t I = Number / TilesAcross % TilesAlong * TileAlong;
    size_t Plane = Number / TilesAcross / TilesAlong;
    size_t Length = std::min(TileAlong, Along.count - I);
    size_t Lines = std::min(TileAcross, Across.count - J);
    size_t LineBytes = Length * Element;
    auto CopyTile = [&](size_t Source, size_t Target, size_t) {
      const char *In = From + Source + I * Along.host_pitch + J * Element;
      char *Out = To + Target + J * Across.pitch + I * Element;
      transpose(Tile, LineBytes, In, Along.host_pitch, Length, Lines, Element);
      size_t Runs = Across.pitch == LineBytes ? 1 : Lines;
      size_t RunBytes = Lines / Runs * LineBytes;
      for (size_t K = 0; K < Runs; ++K) {
        if (Stream)
          streamBytes(Out + K * Across.pitch, Tile + K * RunBytes, RunBytes);
        else
          memcpy(Out + K * Across.pitch, Tile + K * RunBytes, RunBytes);
      }
    };
    forEachRun(Box, Plane * Element, (Plane + 1) * Element, CopyTile);
  }
}

} // namespace memrewrite::runtime

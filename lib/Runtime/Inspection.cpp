#include "Inspection.h"

#include "HostCopy.h"
#include <cmath>
#include <cstring>

namespace memrewrite::runtime {

/// So many bytes equal the poison by chance once in 2^40.
constexpr size_t TellingBytes = 5;

static char poisonAt(size_t Offset, size_t Element) {
  // A quiet NaN, as a float and as either half of a double.
  constexpr uint32_t Word = 0xFFFDA5C3;
  if (Element >= sizeof Word)
    return reinterpret_cast<const char *>(
        &Word)[Offset % Element % sizeof Word];
  // Any one value of so small a type is a likely result, so each place has
  // its own.
  uint64_t Mixed = (Offset + 1) * 0x9E3779B97F4A7C15;
  Mixed = (Mixed ^ (Mixed >> 29)) * 0xD6E8FEB86659FD93;
  return static_cast<char>(Mixed >> 56);
}

void poison(std::span<char> Image, size_t Element) {
  for (size_t At = 0; At < Image.size(); ++At)
    Image[At] = poisonAt(At, Element);
}

template <typename Visitor>
static void forEachRunOfRow(const Use &U, size_t Row, Visitor Visit) {
  mr_box Box = boxOfRows(U.OnDevice, Row, U.OnDevice, Row, U.Axis, 1);
  forEachRun(Box, 0, bytesIn(Box),
             [&](size_t, size_t At, size_t Bytes) { Visit(At, Bytes); });
}

std::optional<size_t> findUnwrittenRow(const Use &U, RowRange Rows,
                                       std::span<const char> Image) {
  const size_t TellingStreak =
      U.Element >= 4 ? 1 : divideUp(TellingBytes, U.Element);
  size_t Elements = 0, Matches = 0, Streak = 0, StreakRow = 0;
  std::optional<size_t> FirstMatch, FirstStreak;
  for (size_t Row = Rows.First; Row < Rows.End && !FirstStreak; ++Row)
    forEachRunOfRow(U, Row, [&](size_t Start, size_t Bytes) {
      for (size_t At = Start; At < Start + Bytes; At += U.Element, ++Elements) {
        size_t Equal = 0;
        while (Equal < U.Element &&
               Image[At + Equal] == poisonAt(At + Equal, U.Element))
          ++Equal;
        if (Equal < U.Element) {
          Streak = 0;
          continue;
        }
        ++Matches;
        FirstMatch = FirstMatch.value_or(Row);
        StreakRow = Streak++ ? StreakRow : Row;
        if (Streak >= TellingStreak)
          FirstStreak = FirstStreak.value_or(StreakRow);
      }
    });
  if (FirstStreak || !Matches)
    return FirstStreak;

  // Scattered small elements count only if chance cannot explain so many.
  double Expected = std::ldexp(static_cast<double>(Elements),
                               -8 * static_cast<int>(U.Element));
  auto Seen = static_cast<double>(Matches);
  double Surprise = Seen * std::log(Seen / Expected) - Seen + Expected;
  return Seen > Expected && Surprise > 8 * TellingBytes * std::log(2.0)
             ? FirstMatch
             : std::nullopt;
}

std::optional<size_t> findChangedRow(const Use &U, RowRange Rows,
                                     std::span<const char> Before,
                                     std::span<const char> After) {
  for (size_t Row = Rows.First; Row < Rows.End; ++Row) {
    bool Changed = false;
    forEachRunOfRow(U, Row, [&](size_t At, size_t Bytes) {
      Changed |= memcmp(&Before[At], &After[At], Bytes) != 0;
    });
    if (Changed)
      return Row;
  }
  return std::nullopt;
}

} // namespace memrewrite::runtime

#include "HostCopies.h"

namespace memrewrite {

std::string addressOf(const Scope &S, const std::string &Base,
                      const Product &Offset) {
  if (Offset.isZero())
    return Base;
  return S.mayBeClass(S("$T")) ? Base + " + " + Offset.text()
                               : "&" + Base + "[" + Offset.text() + "]";
}

std::string inCopyOrder(const Copy &How, const std::string &Device,
                        const std::string &Host) {
  return How.isUpload() ? Device + ", " + Host : Host + ", " + Device;
}

static std::string memcpy2D(const Copy &How) {
  return How.isUpload() ? "mr_memcpy2D_in(" : "mr_memcpy2D_out(";
}

std::string hostCopy(const Scope &S, const Copy &How, const Box &What,
                     const std::string &Storage) {
  const std::string Device = addressOf(S, Storage, What.Offset);
  const std::string Host = addressOf(S, S("$h"), What.HostOffset);
  const std::string Run = What.Run.Count.bytes(S);
  if (What.isFlat())
    return S("$memcpy($to, $from, $bytes);",
             {{"to", S.target(How.isUpload() ? Device : Host, S("$T"))},
              {"from", How.isUpload() ? Host : Device},
              {"bytes", Run}});
  const Level &Rows = What.Repeats.front();
  return memcpy2D(How) +
         inCopyOrder(How, Device + ", " + Rows.Pitch.bytes(S),
                     Host + ", " + Rows.HostPitch.bytes(S)) +
         ", " + Run + ", " + Rows.Count.text() + ");";
}

Code forEachPiece(const Scope &S, unsigned Dimensions, const Code &Body) {
  return under(S("for (mr_piece %piece; mr_next_piece($use, &%piece, $most);)",
                 {{"most", std::to_string(Dimensions)}}),
               Body);
}

Code hostCopyPieces(const Scope &S, const Copy &How, bool Flat,
                    const std::string &Storage, const std::string &Start) {
  const std::string Device =
      Storage +
      S(Start.empty() ? " + %piece.@offset" : " + (%piece.@offset - $start)",
        {{"start", Start}});
  if (Flat)
    return forEachPiece(S, 1,
                        S("$memcpy(") +
                            inCopyOrder(How, Device, S("%piece.@host")) +
                            S(", %piece.@region[0]);"));
  return forEachPiece(
      S, 2,
      memcpy2D(How) +
          inCopyOrder(How, Device + S(", %piece.@pitch[0]"),
                      S("%piece.@host, %piece.@host_pitch[0]")) +
          S(", %piece.@region[0], %piece.@region[1]);"));
}

} // namespace memrewrite

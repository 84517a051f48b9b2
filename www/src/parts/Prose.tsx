/** Text with `code` and **bold**. It builds no markup from the text, so a stranger's text is safe in it. */
export function Prose({ text }: { text: string }) {
  return (
    <>
      {text.split(/(`` .{1,200}? ``|`[^`]+`|\*\*\S[^*]*\*\*)/).map((piece, index) => {
        if (index % 2 === 0) return piece;
        if (piece.startsWith("``")) return <code>{piece.slice(3, -3)}</code>;
        if (piece.startsWith("`")) return <code>{piece.slice(1, -1)}</code>;
        return (
          <strong>
            <Prose text={piece.slice(2, -2)} />
          </strong>
        );
      })}
    </>
  );
}

import { useEffect, useState } from "preact/hooks";

const FEEDBACK_MILLISECONDS = 2000;

/** Returns whether the browser allowed it. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyAsCommand(text);
  }
}

/** Works where the clipboard's own API is withheld: in a frame without `allow`, and over plain HTTP. */
function copyAsCommand(text: string): boolean {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  removeEventListener("copy", fill);
  return copied;
}

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [feedback, setFeedback] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setFeedback(""), FEEDBACK_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [feedback]);
  const onClick = async () => setFeedback((await copy(text())) ? "✓ Copied" : "The browser refused to copy");
  return (
    <button type="button" aria-live="polite" onClick={onClick}>
      {feedback || label}
    </button>
  );
}

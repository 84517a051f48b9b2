import { useEffect, useState } from "preact/hooks";

const FEEDBACK_MILLISECONDS = 2000;

/** Returns whether the browser allowed it. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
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

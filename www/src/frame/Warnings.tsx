import { useEffect } from "preact/hooks";
import { loadFailure, retryLoading } from "../engine/loading.ts";
import { allSaved, elsewhere } from "../state/drafts.ts";
import { openDraft } from "../state/navigation.ts";
import { draftId, keepAsDraft, warning } from "../state/program.ts";

/** Messages about the page itself, as against the program. */
export function Warnings() {
  const draft = draftId.value;
  const news = draft && elsewhere(draft);
  const dismiss = () => {
    warning.value = "";
  };
  return (
    <>
      {warning.value && <Warning text={warning.value} label="Dismiss" action={dismiss} />}
      {loadFailure.value && (
        <Warning
          text={`The engine could not be downloaded (${loadFailure.value}), so nothing can run yet. Your text is kept. Check the connection.`}
          label="Try again"
          action={retryLoading}
        />
      )}
      {!allSaved.value && <Unsaved />}
      {draft && news === "changed" && (
        <Warning
          mild
          text="This draft has newer text than you see here. An edit here starts a draft of its own, so both are kept."
          label="Show the newer text"
          action={() => openDraft(draft)}
        />
      )}
      {news === "deleted" && (
        <Warning
          mild
          text="This program is no longer among your drafts."
          label="Keep it"
          action={keepAsDraft}
        />
      )}
    </>
  );
}

function Warning(props: { text: string; label: string; action: () => void; mild?: boolean }) {
  return (
    <div class={props.mild ? "warning mild" : "warning"} role="alert">
      <p>{props.text}</p>
      <button type="button" onClick={props.action}>
        {props.label}
      </button>
    </div>
  );
}

function Unsaved() {
  useEffect(() => {
    const askFirst = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, []);
  return (
    <p class="warning" role="alert">
      This browser's storage is full or off, so your latest changes last only as long as this tab. Delete a
      draft to make room, or keep a link from Share. Your earlier drafts are untouched.
    </p>
  );
}

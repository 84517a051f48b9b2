import { Markdown } from "../parts/Markdown.tsx";
import { isEdited } from "../state/exercise.ts";
import { builtInCourse, lessons, welcome } from "../state/lessons.ts";
import { openBlank, openLesson } from "../state/navigation.ts";
import { embedded } from "../state/program.ts";
import { lessonToContinue } from "../state/progress.ts";
import { ContentsButton } from "./Contents.tsx";

/** What a first visit sees, above a program that deoptimizes. */
export function FrontDoor() {
  const next = lessonToContinue(builtInCourse) ?? lessons[0];
  const writeOwn = () => {
    openBlank();
    document.querySelector<HTMLElement>(".cm-content")?.focus();
  };
  return (
    <aside class="banner front-door" aria-label="Welcome">
      <div class="banner-text">
        <h2>{welcome.title}</h2>
        <Markdown text={welcome.text} />
        <p>
          {isEdited.value
            ? "The program below runs again at each change that you make."
            : "The program below has just run, and lost a bet. Change it, and it runs again."}
        </p>
      </div>
      {!embedded && next && (
        <div class="buttons">
          <button type="button" class="primary" onClick={() => openLesson(next)}>
            {next.number === 1 ? "Start the course" : `Continue with lesson ${next.number}`}
          </button>
          <button type="button" onClick={writeOwn}>
            Try your own code
          </button>
          <ContentsButton />
        </div>
      )}
    </aside>
  );
}

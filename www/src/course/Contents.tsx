import { signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { Dialog } from "../parts/Dialog.tsx";
import { takeCourseFile } from "../state/courses.ts";
import { builtInCourse, type Course, type Lesson, removeCourse, teachersCourses } from "../state/lessons.ts";
import { openLesson } from "../state/navigation.ts";
import { embedded, origin } from "../state/program.ts";
import { forgetProgress, isDone } from "../state/progress.ts";
import example from "./example-course.yaml?raw";

const isOpen = signal(false);

function setOpen(open: boolean) {
  isOpen.value = open;
}

export function ContentsButton() {
  return (
    <button type="button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
      All lessons
    </button>
  );
}

/** Every course that this browser has, the current one first. */
export function Contents() {
  if (!isOpen.value) return null;
  const current = origin.value.lesson?.course;
  const courses = [...teachersCourses.value, builtInCourse];
  return (
    <Dialog title="All lessons" onClose={() => setOpen(false)}>
      {!embedded && <ForTeachers />}
      {courses
        .toSorted((a, b) => Number(b === current) - Number(a === current))
        .map((course) => (
          <CourseContents key={course.id} course={course} />
        ))}
    </Dialog>
  );
}

/** The lessons in runs, each of which starts at one that names a chapter. */
export function chaptersOf({ lessons }: Course): Lesson[][] {
  const chapters: Lesson[][] = [];
  for (const lesson of lessons) {
    if (lesson.chapter || chapters.length === 0) chapters.push([]);
    chapters.at(-1)?.push(lesson);
  }
  return chapters;
}

function CourseContents({ course }: { course: Course }) {
  const done = course.lessons.filter(isDone).length;
  const choose = (lesson: Lesson) => {
    setOpen(false);
    openLesson(lesson);
  };
  return (
    <section class="contents" aria-label={course.title}>
      <h3 class="drawer-title">{course.title}</h3>
      <p class="buttons">
        <label>
          <progress value={done} max={course.lessons.length} /> {done} of {course.lessons.length} done
        </label>
        {done > 0 && (
          <button
            type="button"
            class="link"
            onClick={() =>
              confirm("Forget your answers and progress in this course?") && forgetProgress(course)
            }
          >
            Start again
          </button>
        )}
        {course.text && !embedded && (
          <>
            <SaveLink label="Save its file" name={course.id} text={course.text} />
            <button
              type="button"
              class="link"
              onClick={() => confirm("Remove this course from this browser?") && removeCourse(course)}
            >
              Remove
            </button>
          </>
        )}
      </p>
      {chaptersOf(course).map((lessons) => (
        <div key={lessons[0]?.name}>
          {lessons[0]?.chapter && <h4>{lessons[0].chapter}</h4>}
          <ol start={lessons[0]?.number}>
            {lessons.map((lesson) => (
              <li key={lesson.name}>
                <button
                  type="button"
                  class="link"
                  aria-current={lesson === origin.value.lesson}
                  onClick={() => choose(lesson)}
                >
                  {lesson.title}
                </button>
                {isDone(lesson) && <span class="solved"> ✓ done</span>}
              </li>
            ))}
          </ol>
        </div>
      ))}
    </section>
  );
}

function ForTeachers() {
  const input = useRef<HTMLInputElement>(null);
  const onFile = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const [file] = currentTarget.files ?? [];
    setOpen(false);
    if (file) takeCourseFile(file);
  };
  return (
    <section class="contents" aria-label="For teachers">
      <p class="muted">
        <strong>For teachers:</strong> write your own lessons in one text file, and open it here or drop it on
        the page. Share then gives a link that holds the whole course.
      </p>
      <p class="buttons">
        <button type="button" onClick={() => input.current?.click()}>
          Open a course…
        </button>
        <SaveLink label="Save an example" name="my-course" text={example} />
        <a href="lessons.html" target="_blank" rel="noreferrer">
          The format ↗
        </a>
      </p>
      <input ref={input} type="file" accept=".yaml,.yml" hidden onChange={onFile} />
    </section>
  );
}

function SaveLink({ label, name, text }: { label: string; name: string; text: string }) {
  return (
    <a href={`data:application/yaml,${encodeURIComponent(text)}`} download={`${name}.yaml`}>
      {label}
    </a>
  );
}

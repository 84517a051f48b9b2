import { builtInCourse, teachersCourses, welcome } from "../state/lessons.ts";
import { isDone } from "../state/progress.ts";
import { chaptersOf } from "./Contents.tsx";

/** The lessons in the menu of programs. Each one's value is its name. */
export function LessonOptions() {
  const groups = [
    ...teachersCourses.value.map(({ title, lessons }) => ({ title, lessons })),
    ...chaptersOf(builtInCourse).map((lessons) => ({ title: lessons[0]?.chapter, lessons })),
  ];
  return (
    <>
      <option value={welcome.name}>Welcome</option>
      {groups.map(({ title, lessons }) => (
        <optgroup key={lessons[0]?.name} label={title}>
          {lessons.map((lesson) => (
            <option key={lesson.name} value={lesson.name}>
              Lesson {lesson.number}: {lesson.title}
              {isDone(lesson) ? " ✓" : ""}
            </option>
          ))}
        </optgroup>
      ))}
    </>
  );
}

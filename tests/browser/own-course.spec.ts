// A teacher's course, and the Markdown that it shares with a link's note.
import { readFileSync } from "node:fs";
import { describeMistakes, parseCourse } from "../../www/src/course/parse.ts";
import { expect, linkTo, test } from "./fixtures.ts";
import { Playground } from "./playground.ts";

const EXAMPLE = readFileSync(new URL("../../www/src/course/example-course.yaml", import.meta.url), "utf8");
const LESSON = "title: One\ntext: Words.\nprogram: |\n  console.log(1);\n";
const EXPERIMENT = "question: What?\nexperiment:\n  label: go\n  answer: So.\n";

const lessonsIn = (text: string) => parseCourse(text).lessons.map(({ lesson }) => lesson);

test("a course may be written in any of its forms, and saved on any system", () => {
  const indented = (title: string) => `- ${LESSON.replace("One", title).replace(/\n(?=.)/g, "\n  ")}`;
  const list = indented("One") + indented("Two");
  const forms = [
    `${LESSON}---\n${LESSON.replace("One", "Two")}---\n`,
    list,
    `title: Both\nlessons:\n${list}`,
  ];
  for (const form of forms) {
    for (const text of [form, `\ufeff${form.replaceAll("\n", "\r\n")}`]) {
      expect(parseCourse(text).mistakes).toEqual([]);
      expect(lessonsIn(text)).toEqual(
        ["One", "Two"].map((title) => ({
          title,
          name: title.toLowerCase(),
          text: "Words.",
          program: "console.log(1);\n",
        })),
      );
    }
  }
  const [lesson] = lessonsIn(
    `${LESSON}${EXPERIMENT}choices: [-0, 1e3, 0x10, null, No]\ncorrect: 2\noptions: { check: false }`,
  );
  expect(lesson).toMatchObject({
    choices: ["-0", "1e3", "0x10", "null", "No"],
    correct: 2,
    options: { check: false },
  });
});

test("each mistake in a course is named with its line", () => {
  const mistakes: [text: string, message: RegExp][] = [
    ["", /^Line 1: there is no lesson/],
    ["Just a sentence.", /^Line 1: a lesson must have fields such as title/],
    [LESSON.replace("Words.", "**Bold** words"), /^Line 2: .*must stand in quotes/],
    [LESSON.replace("Words.", "Note: this"), /^Line 2: .*must stand in quotes/],
    [LESSON.replace("Words.", "`x` is"), /^Line 2: .*must stand in quotes/],
    [`${LESSON}title: Again`, /^Line 5: .*unique/],
    [`${LESSON}---\ntitle: Two\ntext: More.`, /^Line 6: "program" is missing/],
    [`${LESSON}questoin: What?`, /^Line 5: "questoin" is no field here.*question/],
    [`${LESSON}${EXPERIMENT}  replace: log(2)`, /^Line 9: .*occurs 0 times/],
    [`${LESSON}${EXPERIMENT}choices: [a, b]\ncorrect: 3`, /^Line 10: .*from 1 to 2/],
    [`${LESSON}${EXPERIMENT}choices:\n  - a\n  - b: c\ncorrect: 1`, /^Line 11: "choices" must be text/],
    [`${LESSON}exercise:\n  task: Do it.`, /^Line 5: an exercise needs a goal/],
    [`${LESSON}exercise:\n  task: Do it.\n  without: [slowness]`, /^Line 7: .*one of .*megamorphic/],
    [`${LESSON}exercise:\n  task: Do it.\n  optimized: [fast]`, /^Line 7: .*not in the program/],
    [`${LESSON}---\n${LESSON}`, /^Line 6: an earlier lesson is called one/],
    [EXAMPLE.replace("hint:", "tip:"), /^Line 44: "exercise.tip" is no field/],
  ];
  for (const [text, message] of mistakes)
    expect.soft(describeMistakes(parseCourse(text).mistakes), text).toEqual([expect.stringMatching(message)]);
});

test("a course is opened, revised by a drop, shared whole and remembered", async ({
  playground,
  page,
  browser,
}) => {
  const lesson = page.getByRole("complementary", { name: "Lesson" });
  await playground.open();
  await playground.click("All lessons");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Save an example" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe(EXAMPLE);
  const chooser = page.waitForEvent("filechooser");
  await playground.click("Open a course…");
  await (await chooser).setFiles({ name: "week.yaml", mimeType: "text/yaml", buffer: Buffer.from(EXAMPLE) });
  await expect(lesson).toContainText("My course, lesson 1 of 2");
  await page.getByRole("radio", { name: "3.5" }).check();
  await playground.click("Try it: pass 7");
  await expect(playground.headline).toContainText("lost precision");
  await playground.click("Next lesson →");

  const settings = "    options: { tier: fast }\n    view: { tab: asm }\n    exercise:";
  await playground.drop("open", { "week.yaml": EXAMPLE.replace("    exercise:", settings) });
  await expect(playground.warning).toContainText(
    /week\.yaml\. Line 39: "options\.tier".*Line 40: "view\.tab"/,
  );
  await playground.drop("open", { "week.yaml": EXAMPLE.replace("another order", "a new order") });
  await expect(lesson).toContainText("a new order");
  await page.reload();
  await expect(lesson).toContainText(/a new order.*Not solved yet/s);
  await expect(playground.picker).toContainText("Lesson 1: A guard fails ✓");

  const student = new Playground(await browser.newPage(), playground.site);
  await student.open(new URL(page.url()).hash);
  await expect(student.warning).toContainText("does not have that lesson's course");
  await student.open(new URL(await playground.share()).hash);
  await student.click("Show a solution");
  await expect(student.page.getByRole("complementary")).toContainText("This solution meets every goal");
  await student.click("Previous lesson");
  await expect(student.output).toHaveText("4");
  await student.page.close();
});

test("a question without choices takes the reader's own words", async ({ playground, page }) => {
  await playground.open(
    linkTo({ source: "console.log(1);\n", lesson: { name: "one/one", course: LESSON + EXPERIMENT } }),
  );
  await page.getByLabel("Your answer").fill("It prints 1");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("complementary")).toContainText("Answer: So.");
  await expect(page.getByLabel("Your answer")).toHaveValue("It prints 1");
});

test("a note takes Markdown, but no HTML, scripts or images", async ({ playground, page }) => {
  const elsewhere = playground.site.replace("127.0.0.1", "localhost");
  const note = [
    `# Week 1\n1. *one* &lt; two\n2. [the docs](${elsewhere}) and [a lesson](#lesson=overflow)`,
    "| a | b |\n| - | - |\n| 1 | 2 |",
    "```js\nif (a < b) c();\n```",
    `<script>alert(1)</script> <b onclick=alert(1)>raw</b> [run](javascript:alert(1)) ![cat](${elsewhere}icon.svg)`,
  ].join("\n\n");
  await playground.open(linkTo({ source: "", note }));
  const shown = page.getByRole("complementary");
  await expect(shown.getByRole("listitem")).toHaveText(["one < two", "the docs and a lesson"]);
  await expect(shown.getByRole("cell")).toHaveText(["1", "2"]);
  await expect(shown.locator("pre")).toHaveText("if (a < b) c();");
  await expect(shown).toContainText("<script>alert(1)</script> <b onclick=alert(1)>raw</b> run");
  await expect(shown.getByRole("link")).toHaveText(["the docs", "a lesson", "Image: cat"]);
  await expect(shown.locator("img, script, b")).toHaveCount(0);

  await playground.open(linkTo({ source: "console.log(1)", note: `${">".repeat(19_000)} deep` }));
  await expect(shown).toContainText("deep");
  await expect(playground.output).toHaveText("1");
});

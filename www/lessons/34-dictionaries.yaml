title: Objects that become dictionaries
text: >-
  Shapes suit objects whose properties stay. When a property is deleted, the engine gives up on that, and moves
  the object's properties into a hash table. The object is then in **dictionary mode**, and each read has to
  search.


  `%HasFastProperties` tells which it is. The cost is paid on line 8, but the finding also leads to its cause on
  line 3.
program: |
  const tasks = Array.from({ length: 600 }, (_, i) => {
    const task = { draft: true, hours: i % 8 };
    delete task.draft;
    return task;
  });
  function workload() {
    let sum = 0;
    for (const task of tasks) sum += task.hours;
    return sum;
  }

  let last;
  for (let round = 0; round < 300; round++) last = workload();
  console.log(last, %HasFastProperties(tasks[0]));
view: { tab: findings }
findings: [dictionary-object]
question: >-
  Does `task.draft = undefined` make a dictionary too?
choices: ["Yes, it means the same", No]
correct: 2
experiment:
  label: assign undefined
  replace: "delete task.draft;"
  with: "task.draft = undefined;"
  answer: >-
    No. The property is still there, so the object keeps its shape, and the finding is gone. For keys that
    really come and go, use a `Map`.

title: "Exercise: one shape"
text: >-
  `makeUser` adds `admin` only to the users who need it. So it makes objects of two shapes, and `greet` has met
  only one of them when it is compiled.
program: |
  function makeUser(name, isAdmin) {
    const user = { name };
    if (isAdmin) user.admin = true;
    return user;
  }
  function greet(user) {
    return "Hello, " + user.name;
  }

  %PrepareFunctionForOptimization(greet);
  greet(makeUser("Ada", false));
  %OptimizeFunctionOnNextCall(greet);
  console.log(greet(makeUser("Bob", false)));
  const root = makeUser("Cy", true);
  console.log(greet(root), root.admin);
exercise:
  task: >-
    Change `makeUser` so that `greet` stays optimized, with the same output.
  optimized: [greet]
  deopt: none
  keep: ["console.log(greet(root), root.admin);"]
  hint: >-
    Give every user the same properties, in the same order.
  solution:
    replace: "const user = { name };\n  if (isAdmin) user.admin = true;"
    with: "const user = { name, admin: isAdmin };"
    answer: >-
      Every user now has `admin`, whether it is true or false. Objects that stand for the same thing should get
      all their properties when they are made.

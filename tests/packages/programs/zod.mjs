import { z } from "zod";

const User = z.object({
  id: z.number().int().positive(),
  mail: z.email(),
  role: z.enum(["admin", "guest"]).default("guest"),
  tags: z.array(z.string().trim()).max(2),
});
const results = Array.from({ length: 300 }, (_, i) =>
  User.safeParse({ id: i % 50 ? i : 0.5, mail: `u${i}@example.org`, tags: [" a "] }),
);
console.log(results.filter((result) => result.success).length, results[1].data, results[0].error.issues);
console.log(
  await z
    .string()
    .refine(async (text) => text.length > 1)
    .transform(Number)
    .parseAsync("42"),
);

// One checkpoint, which is all that a prompt waits for, in a small repository and in a large one.

import { captureCheckpoint, commitCheckpoint } from "../../core/git/checkpoint.ts";
import { Git } from "../../core/git/run.ts";
import { TestRepo } from "../support/repo.ts";
import { Sandbox } from "../support/sandbox.ts";
import { atMost, type Figure, repeat, timed } from "./report.ts";

const FILES_IN_FOLDER = 50;

export async function benchCheckpoints(rounds: number): Promise<Figure[]> {
  const name = "Checkpoint with 10 changed, 5 new and 1 staged file, of";
  return [
    { name: `${name} 2,000`, unit: "ms", samples: await checkpoints(2000, rounds), must: atMost(100) },
    { name: `${name} 100,000`, unit: "ms", samples: await checkpoints(100_000, rounds), must: atMost(1000) },
  ];
}

async function checkpoints(fileCount: number, rounds: number): Promise<number[]> {
  await using sandbox = new Sandbox();
  const files = (count: number, step: number, suffix: string, text: string) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => {
      const folder = Math.floor(index * step / FILES_IN_FOLDER);
      return [`src/${folder % 40}/${folder}/${index * step}${suffix}`, `${text} ${index % 100}\n`.repeat(40)];
    }));
  const repo = TestRepo.create(sandbox, "shop", files(fileCount, 1, ".ts", "first"));
  const git = new Git(repo.path, sandbox.env);
  return await repeat(3 * rounds, (round) => {
    repo.write({ ...files(10, 101, ".ts", `round ${round}`), ...files(5, 101, ".md", `new ${round}`) });
    repo.git("add", "src/0/0/0.ts");
    return timed(async () => commitCheckpoint(git, await captureCheckpoint(git, sandbox.home)));
  });
}

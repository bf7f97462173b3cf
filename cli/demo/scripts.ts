// What the scripted model does for each `@keyword`.

/** One request of a conversation. Side requests, such as the one for a title, are not recorded. */
export interface ModelRequest {
  /** The latest thing that the user typed. */
  prompt: string;
  /** How many replies have followed that prompt. */
  step: number;
  /** The directory that Claude says it works in. */
  cwd: string;
  /** The tool results since that prompt, in order. */
  results: { text: string; isError: boolean }[];
  /** How many images came with the prompt. */
  images: number;
  /** The whole request, as JSON. */
  raw: string;
  /** It was refused, because the subscription is used up. */
  isOverLimit?: boolean;
}

export type Block =
  | { type: "text"; text: string }
  | { type: "tool_use"; id: string; name: string; input: Record<string, unknown> };

/** Gives one reply for each step of the turn. `argument` is the rest of the line in `@keyword:argument`. */
export type Script = (argument: string, request: ModelRequest) => Block[][];

interface Question {
  question: string;
  header: string;
  multiSelect: boolean;
  options: { label: string; description: string }[];
}

export function say(text: string): Block {
  return { type: "text", text };
}

export function tool(name: string, input: Record<string, unknown>): Block {
  return { type: "tool_use", id: `toolu_${crypto.randomUUID().replaceAll("-", "")}`, name, input };
}

export function bash(command: string, more: Record<string, unknown> = {}): Block {
  return tool("Bash", { command, description: "Run the command", ...more });
}

export function ask(...questions: Question[]): Block {
  return tool("AskUserQuestion", { questions });
}

function question(header: string, text: string, labels: string[], multiSelect = false): Question {
  const options = labels.map((label) => ({ label, description: `Go with ${label}` }));
  return { question: text, header, multiSelect, options };
}

function times(count: number, line: (n: number) => string): string[] {
  return Array.from({ length: count }, (_, index) => line(index + 1));
}

function agent(prompt: string): Block {
  return tool("Agent", { description: "Help out", subagent_type: "general-purpose", prompt });
}

export const QUESTIONS: Record<"database" | "features" | "deploy", Question> = {
  database: question("Database", "Which database should we use?", ["PostgreSQL", "SQLite", "MongoDB"]),
  features: question("Features", "Which features do you want?", ["Search", "Coupons", "Reviews"], true),
  deploy: question("Deploy", "Where do we deploy?", ["Docker", "Bare metal"]),
};

export const PLAN = "# Add coupons\n\n1. Add a coupon table\n2. Apply the discount in `total()`\n3. Write tests\n";

export const SCRIPTS: Record<string, Script> = {
  say: (text) => [[say(text)]],
  long: () => [[say(times(120, (n) => `- item ${n} of a long answer`).join("\n"))]],
  lookalike:
    () => [[say("Do you want to proceed?\n❯ 1. Yes\n  2. Yes, and don't ask again\n  3. No\n\nEsc to cancel")]],

  bash: (command) => [[bash(command || "touch built.txt")]],
  /** Over 3,000 characters on one line, ending in `the-very-end.txt`. */
  bashlong: () => [[
    bash(`touch built.txt ${times(60, (n) => `${"generated-".repeat(4)}file-${n}.txt`).join(" ")} the-very-end.txt`),
  ]],
  bashmulti: () => [[bash(`cat > built.txt <<'END'\n${times(60, (n) => `${n}. line of the report`).join("\n")}\nEND`)]],
  two: () => [[bash("touch first.txt"), bash("touch second.txt")]],
  three: () => [[bash("touch first.txt"), bash("touch second.txt"), bash("touch third.txt")]],
  cd: (directory) => [[bash(`cd ${directory || "src"}`)], [bash("pwd")]],
  background: (command) => [[bash(command || "sleep 20", { run_in_background: true })]],

  write: (path, { cwd }) => [[
    tool("Write", { file_path: `${cwd}/${path || "new.js"}`, content: "export const answer = 42;\n" }),
  ]],
  /** The file must hold `items.length`. */
  edit: (path, { cwd }) => {
    const file_path = `${cwd}/${path || "cart.js"}`;
    return [[tool("Read", { file_path })], [
      tool("Edit", { file_path, old_string: "items.length", new_string: "sum(items)" }),
    ]];
  },
  /** Reads the absolute paths, separated by spaces, all at once. */
  read: (paths) => [paths.split(" ").map((file_path) => tool("Read", { file_path }))],

  agent: () => [[agent("Look around")]],
  agentbash: () => [[agent("Build it @bash")]],

  ask: () => [[ask(QUESTIONS.database)]],
  askmulti: () => [[ask(QUESTIONS.features)]],
  askmany: () => [[ask(QUESTIONS.database, QUESTIONS.features, QUESTIONS.deploy)]],

  /** Needs `permissionMode: "plan"`, in which Claude names the file that the plan goes to. */
  plan: (_, { raw }) => {
    const file_path = raw.match(/\/[^\s"`\\]*\/plans\/[\w-]+\.md/)?.[0];
    return [[tool("Write", { file_path, content: PLAN })], [tool("ExitPlanMode", {})]];
  },
};

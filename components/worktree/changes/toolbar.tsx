// Which changes are shown, and how.

import { Columns2, FolderOpen, ListTree, Pilcrow, Rows2, SlidersHorizontal } from "lucide-preact";
import type { VNode } from "preact";
import type { ChangedFile, Scope } from "../../../protocol/changes.ts";
import type { Turn } from "../../../protocol/turns.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Select } from "../../ui/field.tsx";
import { LineCounts } from "../../ui/line_counts.tsx";
import { Menu, type MenuItem } from "../../ui/menu.tsx";
import { count } from "../../ui/words.ts";
import type { DiffSettings } from "./settings.ts";

const TURN = "turn:";
/** Of a prompt, in the list of turns. */
const LABEL_CHARS = 60;

interface Props {
  settings: DiffSettings;
  files: ChangedFile[];
  /** Newest first. */
  turns: Turn[];
  onScope(scope: Scope): void;
  onSplit(split: boolean): void;
  onIgnoreWhitespace(ignore: boolean): void;
  onList(): void;
  onBrowse(): void;
}

export function Toolbar({ settings: { scope, split, ignoreWhitespace }, files, turns, ...on }: Props): VNode {
  const total = (side: "added" | "removed"): number => files.reduce((sum, file) => sum + file[side], 0);
  const options: MenuItem[] = [
    {
      label: split ? "Show unified" : "Show side by side",
      icon: split ? Rows2 : Columns2,
      run: () => on.onSplit(!split),
    },
    {
      label: ignoreWhitespace ? "Show whitespace changes" : "Hide whitespace changes",
      icon: Pilcrow,
      run: () => on.onIgnoreWhitespace(!ignoreWhitespace),
    },
    { label: "Browse files", icon: FolderOpen, run: on.onBrowse },
  ];
  return (
    <div class="flex min-w-0 grow-100 basis-56 items-center gap-1 @2xl:basis-md @2xl:gap-2">
      <ScopeSelect scope={scope} turns={turns} onScope={on.onScope} />
      {files.length > 0 && (
        <>
          <Button
            variant="ghost"
            icon={ListTree}
            class="shrink-0 px-2! @max-lg:[&_svg]:hidden @4xl:hidden"
            onClick={on.onList}
          >
            {count(files.length, "file")}
          </Button>
          <span class="hidden shrink-0 pl-1 text-sm font-medium @4xl:block">{count(files.length, "file")}</span>
          <span class="contents @max-2xl:hidden">
            <LineCounts added={total("added")} removed={total("removed")} />
          </span>
        </>
      )}
      <div class="flex @max-2xl:hidden">
        {options.map(({ label, icon, run }, index) => (
          <IconButton
            key={index}
            icon={icon}
            label={label}
            onClick={run}
          />
        ))}
      </div>
      <div class="ml-auto @2xl:hidden">
        <Menu label="View options" icon={SlidersHorizontal} items={options} />
      </div>
    </div>
  );
}

function ScopeSelect(
  { scope: { turn, scope }, turns, onScope }: Pick<Props, "turns" | "onScope"> & { scope: Scope },
): VNode {
  function choose(value: string): void {
    if (value.startsWith(TURN)) onScope({ turn: value.slice(TURN.length) });
    else onScope(value === "uncommitted" || value === "unreviewed" ? { scope: value } : {});
  }
  return (
    <Select
      aria-label="Changes to show"
      class="max-w-56 flex-1"
      value={turn ? TURN + turn : scope ?? "all"}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      <option value="all">All work</option>
      <option value="unreviewed">Since I last reviewed</option>
      <option value="uncommitted">Uncommitted</option>
      {turn && !turns.some(({ id }) => id === turn) && <option value={TURN + turn}>One turn</option>}
      {turns.map(({ id, prompt }, index) => (
        <option key={id} value={TURN + id}>
          Turn {turns.length - index}
          {prompt && `: ${prompt.slice(0, LABEL_CHARS).toWellFormed()}`}
        </option>
      ))}
    </Select>
  );
}

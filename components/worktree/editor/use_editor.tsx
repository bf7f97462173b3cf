// The menu items that take a worktree to the user's editor. A phone gets none.

import { Code, Files } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useLive } from "../../client/live.ts";
import type { MenuItem } from "../../ui/menu.tsx";
import { useModule } from "../../ui/text/use_module.ts";
import { toast, toastError } from "../../ui/toast.tsx";
import { useMedia } from "../../ui/use_media.ts";
import { useStored } from "../../ui/use_stored.ts";
import { type Editor, editorLink, EDITORS, isDaemonsComputer } from "./links.ts";

const loadForm = (): Promise<typeof import("./editor_form.tsx")> => import("./editor_form.tsx");

export function useEditor({ path, machine, setup }: Worktree): { items: MenuItem[]; dialog?: VNode | false } {
  const destination = useLive().machine(machine)?.destination;
  const hasMouse = useMedia("(any-pointer: fine)");
  const [stored, store] = useStored<Editor | null>("editor", null);
  const [isChoosing, setChoosing] = useState(false);
  const EditorForm = useModule(loadForm, isChoosing)?.EditorForm;
  if (!hasMouse) return { items: [] };

  function open(editor: Editor): void {
    store(editor);
    setChoosing(false);
    Object.assign(document.createElement("a"), { href: editorLink(editor, path, destination) }).click();
    toast(`Opening in ${EDITORS[editor]}`, { label: "Change editor", run: () => setChoosing(true) });
  }
  const chosen = stored && Object.hasOwn(EDITORS, stored) ? stored : null;
  const openItem = chosen
    ? { label: `Open in ${EDITORS[chosen]}`, icon: Code, run: () => open(chosen) }
    : { label: "Open in editor", icon: Code, run: () => setChoosing(true) };
  // An editor runs a project's tasks and plugins, which a fork that is not trusted yet must not get to do.
  const canOpen = isDaemonsComputer(location.hostname) && setup !== "untrusted" && (!machine || destination);
  const copyPath = (): Promise<void> => copy(path).then(() => toast("Copied the path"), toastError);
  return {
    items: [...canOpen ? [openItem] : [], { label: "Copy path", icon: Files, run: copyPath }],
    dialog: isChoosing && EditorForm && <EditorForm onChoose={open} onClose={() => setChoosing(false)} />,
  };
}

/** Without HTTPS there is no clipboard API, but the older command still works. */
async function copy(text: string): Promise<void> {
  if (navigator.clipboard) return await navigator.clipboard.writeText(text);
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!isCopied) throw new Error(`This browser did not allow copying. The path is ${text}`);
}

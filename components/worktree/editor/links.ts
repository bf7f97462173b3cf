// The links that open a folder in an editor, and when a browser can use them.

export const EDITORS = { vscode: "VS Code", cursor: "Cursor", zed: "Zed" } as const;
export type Editor = keyof typeof EDITORS;

/** A page at any other address may be open on a computer that has neither the folder nor the daemon's ssh settings. */
export function isDaemonsComputer(hostname: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** `destination` is that of the machine with the folder, as `ssh` takes it. Without it, the folder is local. */
export function editorLink(editor: Editor, path: string, destination?: string): string {
  const folder = path.split("/").map(encodeURIComponent).join("/");
  if (!destination) return `${editor}://file${folder}`;
  const host = encodeURIComponent(destination.replace(/^ssh:\/\/|\/$/g, "")).replace(/%40|%3A/g, decodeURIComponent);
  return editor === "zed" ? `zed://ssh/${host}${folder}` : `${editor}://vscode-remote/ssh-remote+${host}${folder}`;
}

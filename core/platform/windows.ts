// The systems that Arboretum runs on.

export function refuseWindows(): void {
  if (Deno.build.os !== "windows") return;
  console.error(
    "arboretum: Windows has no Unix terminals to run sessions in. " +
      "Run Arboretum inside WSL instead: https://learn.microsoft.com/windows/wsl/install",
  );
  Deno.exit(1);
}

// A part of a page that every machine has one of.

import type { FunctionComponent, VNode } from "preact";
import { useLive } from "../client/live.ts";
import { MachineScope } from "./machine_scope.tsx";

/** This machine's comes first, and gets no `machine`. */
export function EachMachine({ Part }: { Part: FunctionComponent<{ machine?: string }> }): VNode {
  const names = [undefined, ...useLive().machines.value.map(({ name }) => name)];
  return (
    <>
      {names.map((name) => (
        <MachineScope key={name ?? ""} machine={name}>
          <Part machine={name} />
        </MachineScope>
      ))}
    </>
  );
}

// The routes of the other machines.

import type { DaemonInfo } from "../../../protocol/daemon.ts";
import type { Machine, NewMachine } from "../../../protocol/machines.ts";
import type { Api } from "../../../protocol/rest.ts";

export class MachinesApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  /** The machine that this client is for. */
  describe(): Promise<DaemonInfo> {
    return this.#http.get("/daemon");
  }

  add(machine: NewMachine): Promise<Machine> {
    return this.#http.post("/machines", machine);
  }

  retry(name: string): Promise<Machine> {
    return this.#http.patch(`/machines/${name}`, {});
  }

  remove(name: string): Promise<unknown> {
    return this.#http.delete(`/machines/${name}`);
  }
}

// The routes of sessions: starting and ending them, their prompts and their dialogs.

import type { Controls } from "../../../protocol/controls.ts";
import type { Answer } from "../../../protocol/dialogs.ts";
import type { Api, List } from "../../../protocol/rest.ts";
import type { NewPrompt, NewSession, SessionSummary } from "../../../protocol/sessions.ts";

export class SessionsApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  list(): Promise<List<SessionSummary>> {
    return this.#http.get("/sessions");
  }

  start(request: NewSession): Promise<SessionSummary> {
    return this.#http.post("/sessions", request);
  }

  end(id: string): Promise<unknown> {
    return this.#http.delete(`/sessions/${id}`);
  }

  dismiss(id: string): Promise<unknown> {
    return this.#http.post(`/sessions/${id}/dismiss`);
  }

  markRead(id: string): Promise<unknown> {
    return this.#http.post(`/sessions/${id}/read`);
  }

  answer(id: string, answer: Answer): Promise<unknown> {
    return this.#http.post(`/sessions/${id}/answer`, answer);
  }

  prompt(id: string, prompt: NewPrompt): Promise<unknown> {
    return this.#http.post(`/sessions/${id}/prompt`, prompt);
  }

  cancelPrompt(id: string, promptId: string): Promise<unknown> {
    return this.#http.delete(`/sessions/${id}/prompts/${promptId}`);
  }

  editPrompt(id: string, promptId: string, text: string): Promise<unknown> {
    return this.#http.patch(`/sessions/${id}/prompts/${promptId}`, { text });
  }

  changeControls(id: string, controls: Controls): Promise<{ pending: boolean }> {
    return this.#http.post(`/sessions/${id}/controls`, controls);
  }

  cancelControlChange(id: string): Promise<unknown> {
    return this.#http.delete(`/sessions/${id}/controls`);
  }

  /** Interrupts the turn, and pauses what is queued. */
  stop(id: string): Promise<unknown> {
    return this.#http.post(`/sessions/${id}/interrupt`, { pause: true });
  }

  continueQueue(id: string): Promise<unknown> {
    return this.#http.post(`/sessions/${id}/continue`);
  }

  retry(id: string): Promise<unknown> {
    return this.#http.post(`/sessions/${id}/retry`);
  }
}

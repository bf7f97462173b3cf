// The routes of repositories, and of finding one to add.

import type { AllowRule, AllowRules } from "../../../protocol/controls.ts";
import type { Proposal, ProposedSettings } from "../../../protocol/proposal.ts";
import type { Api, List } from "../../../protocol/rest.ts";
import type { Cleanup } from "../../../protocol/trash.ts";
import type { Branch, Directories, Hooks, Repo, RepoConfig, RepoSettings } from "../../../protocol/worktrees.ts";

export class ReposApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  suggestions(): Promise<List<{ name: string; path: string }>> {
    return this.#http.get("/repos/suggestions");
  }

  directories(path: string): Promise<Directories> {
    return this.#http.get(`/directories?${new URLSearchParams({ path })}`);
  }

  add(path: string): Promise<Repo> {
    return this.#http.post("/repos", { path });
  }

  relocate(id: string, path: string): Promise<Repo> {
    return this.#http.post(`/repos/${id}/relocate`, { path });
  }

  forget(id: string): Promise<unknown> {
    return this.#http.delete(`/repos/${id}`);
  }

  settings(id: string): Promise<RepoConfig> {
    return this.#http.get(`/repos/${id}/settings`);
  }

  changeSettings(id: string, change: Partial<RepoSettings>): Promise<Repo> {
    return this.#http.patch(`/repos/${id}`, change);
  }

  proposal(id: string): Promise<Proposal> {
    return this.#http.get(`/repos/${id}/proposal`);
  }

  acceptProposal(id: string, seen: ProposedSettings): Promise<Repo> {
    return this.#http.post(`/repos/${id}/proposal`, seen);
  }

  approve(id: string, hooks: Hooks): Promise<unknown> {
    return this.#http.post(`/repos/${id}/approve`, hooks);
  }

  branches(id: string): Promise<List<Branch>> {
    return this.#http.get(`/repos/${id}/branches`);
  }

  fetch(id: string): Promise<unknown> {
    return this.#http.post(`/repos/${id}/fetch`);
  }

  cleanUp(id: string): Promise<Cleanup> {
    return this.#http.post(`/repos/${id}/cleanup`);
  }

  rules(id: string): Promise<AllowRules> {
    return this.#http.get(`/repos/${id}/rules`);
  }

  editRules(id: string, edit: { remove?: AllowRule; add?: AllowRule }): Promise<AllowRules> {
    return this.#http.patch(`/repos/${id}/rules`, edit);
  }
}

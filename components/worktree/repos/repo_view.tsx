// A repository's page: its settings, its config file, and forgetting it.

import { FolderGit2, ShieldCheck, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ListedLanding } from "../../../protocol/landings.ts";
import { onMachine } from "../../../protocol/standing.ts";
import { HOOK_NAMES, type Repo, type RepoConfig } from "../../../protocol/worktrees.ts";
import { useApi, useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Field, TextInput, VERBATIM } from "../../ui/field.tsx";
import { Card, PageBody, Row, Section } from "../../ui/layout.tsx";
import { Actions } from "../../ui/modal.tsx";
import { Empty, Notice } from "../../ui/notice.tsx";
import { toastError } from "../../ui/toast.tsx";
import { submits, useAction } from "../../ui/use_action.ts";
import { LandingList } from "../landing/landing_list.tsx";
import { AllowRules } from "./allow_rules.tsx";
import { HookApproval, HookScripts } from "./hook_approval.tsx";
import { ProposeButton } from "./proposal.tsx";
import { SettingsForm } from "./settings_form.tsx";

export interface RepoData {
  repo: Repo;
  config: RepoConfig;
  landings: ListedLanding[];
}

export function RepoView({ repo: initial, ...data }: RepoData): VNode {
  const repo = useLive().repo(initial.id);
  return repo ? <Settings repo={repo} {...data} /> : <Forgotten repo={initial} />;
}

function Settings({ repo, config: initial, landings }: RepoData): VNode {
  const { id, name, path, problem } = repo;
  const api = useApi();
  const { data: config = initial, reload } = useResource((api) => api.repos.settings(id), { key: id, initial });
  const forget = useAction(() => api.repos.forget(id).catch(toastError));
  const { file } = config;
  return (
    <PageBody title={onMachine(repo.machine, name)}>
      <p class="-mt-6 font-mono text-xs text-muted wrap-anywhere">{useLive().shortPath(path)}</p>
      {problem && <Relocate repoId={id} path={path} problem={problem} />}
      {file && (file.error || HOOK_NAMES.some((name) => file[name])) && (
        <Section
          title={
            <>Hooks in the repository {file.approved && <Badge tone="accent" icon={ShieldCheck}>Approved</Badge>}</>
          }
        >
          <Card class="flex flex-col gap-3 divide-y-0! p-3">
            <Notice>{file.error}</Notice>
            {file.approved && <HookScripts hooks={file} />}
            {!file.approved && !file.error && <HookApproval repoId={id} hooks={file} onAnswered={reload} />}
          </Card>
        </Section>
      )}
      <LandingList repoId={id} initial={landings} />
      <Section title="Settings" actions={!problem && <ProposeButton repo={repo} onAccepted={reload} />}>
        <Card>
          <SettingsForm key={JSON.stringify(config.settings)} repoId={id} config={config} />
        </Card>
      </Section>
      <AllowRules repoId={id} />
      <Card>
        <Row class="flex-wrap justify-end">
          <p class="flex-1 basis-56 text-sm text-muted">
            Forgetting takes it off the dashboard. No file is deleted, and no session ends.
          </p>
          <Button variant="danger" busy={forget.busy} onClick={forget.run}>Forget repository</Button>
        </Row>
      </Card>
    </PageBody>
  );
}

function Relocate(props: { repoId: string; path: string; problem: string }): VNode {
  const api = useApi();
  const [path, setPath] = useState(props.path);
  const relocate = useAction(() => api.repos.relocate(props.repoId, path));
  return (
    <Card>
      <form class="flex flex-col gap-3 p-3" onSubmit={submits(relocate.run)}>
        <Notice>{relocate.error ?? props.problem}</Notice>
        <Field label="Where is it now?" hint="Its worktrees are reconnected to it.">
          <TextInput
            {...VERBATIM}
            class="font-mono"
            value={path}
            onInput={({ currentTarget }) => setPath(currentTarget.value)}
          />
        </Field>
        <Actions>
          <Button type="submit" busy={relocate.busy}>Use this folder</Button>
        </Actions>
      </form>
    </Card>
  );
}

function Forgotten({ repo: { name, path } }: { repo: Repo }): VNode {
  const api = useApi();
  const undo = useAction(() => api.repos.add(path).catch(toastError));
  return (
    <Empty icon={FolderGit2} title={`${name} was forgotten`} hint="Its files and worktrees are where they were.">
      <h1 class="sr-only">{name}</h1>
      <Button icon={Undo2} busy={undo.busy} onClick={undo.run}>Undo</Button>
      <Button href="/" variant="primary">Go to the dashboard</Button>
    </Empty>
  );
}
